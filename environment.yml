# In a clone: micromamba create -f environment.yml, then micromamba run -n fitlimits snakemake
name: fitlimits
channels:
  - conda-forge
dependencies:
  - python=3.11 # the lock file has other versions of NumPy and SciPy for later Pythons
  - pip
  # conda-forge lacks Snakemake. The rest comes from the lock file too, so that this environment
  # has the same versions as `make reproduce` with Python 3.11.
  - pip:
      - -r requirements/run.txt
      - -e .
