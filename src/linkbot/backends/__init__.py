"""The bridge, and the robots and simulators behind it."""
