"""Thin rclpy shells, and the graph that joins them."""
