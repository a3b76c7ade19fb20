"""The built-in simulator, on MuJoCo."""
