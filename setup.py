"""What colcon and ament need beyond pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

setup(
    # ROS 2 Jazzy runs on 3.12, and rclpy has no wheel for 3.15.
    python_requires=">=3.12,<3.15",
    license="Apache-2.0",
    package_dir={"": "src"},
    packages=find_packages("src"),
    package_data={
        "linkbot": ["py.typed", "config/*.*", "config/*/*", "models/*", "*/templates/*", "*/static/*"]
    },
    include_package_data=False,
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/linkbot"]),
        ("share/linkbot", ["package.xml"]),
        ("share/linkbot/launch", [str(file) for file in Path("launch").glob("*.launch.py")]),
    ],
)
