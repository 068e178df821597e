"""The three human experiments: stimuli, the browser task, collection and export."""
