<?xml version="1.0"?>
<package format="3">
  <name>naoqi_bridge_msgs</name>
  <version>0.0.0</version>
  <description>The few message types of naoqi_driver2 that linkbot's tests need.</description>
  <maintainer email="maintainers@linkbot.example">The linkbot maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>std_msgs</depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
