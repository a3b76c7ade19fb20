"""Writing and reading rosbag2 bags, without ROS."""
