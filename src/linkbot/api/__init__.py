"""The Python interface: train, evaluate and use models without a robot or ROS."""
