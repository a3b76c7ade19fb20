"""The lockstep runner, scores and reports."""
