"""What users ask for by voice beside commands: imagining, aiming, practice, gestures and shown objects."""
