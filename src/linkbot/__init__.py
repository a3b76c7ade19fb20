"""Teach a NAO or an iCub to follow spoken instructions."""

import os

# MuJoCo reads this when it is first imported. EGL draws with or without a display.
os.environ.setdefault("MUJOCO_GL", "egl")
