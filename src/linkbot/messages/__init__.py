"""ROS messages to and from our values."""
