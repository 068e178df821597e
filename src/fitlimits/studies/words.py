"""Settings as a reader would write them, for figures and the report."""

import re

_KEYS = {
    "lengthscale": "length-scale",
    "lengthscales": "length-scales",
    "kernel": "drawn with",
    "fit_kernel": "fitted with",
    "target_consistency": "consistency",
    "models": "observers",
}


def key_in_words(key: str) -> str:
    """Return a setting's key as a reader would write it, such as "noise sd"."""
    return _KEYS.get(key, key).replace("_", " ")


def in_words(value: object) -> str:
    """Return a setting's value as a reader would write it, such as "Matérn 3/2"."""
    text = f"{value:g}" if isinstance(value, float) else str(value)
    if ".py:" in text:  # a user's own function
        return text
    text = text.replace("noise_sd signal_sd", "both sds").replace("rbf", "RBF").replace("_", " ")
    text = re.sub(r" ml$", " ML", text)
    return re.sub(r"matern(\d)2", r"Matérn \1/2", text)
