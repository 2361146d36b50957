"""Why a student's numbers differ from ours. Predict mode, `check` and `mark` all ask here."""
