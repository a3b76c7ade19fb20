"""Robot descriptions, kinematics, scripted skills and the guard."""
