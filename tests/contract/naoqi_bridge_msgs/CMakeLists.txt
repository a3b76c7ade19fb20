# The three types of naoqi_bridge_msgs that linkbot uses, from their field lists. For tests only.
cmake_minimum_required(VERSION 3.20)
project(naoqi_bridge_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

# The wheels name the include folders of the machine that built them.
foreach(package std_msgs builtin_interfaces)
  set_target_properties(${package}::${package}__rosidl_generator_py PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
endforeach()

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/AudioBuffer.msg msg/HeadTouch.msg msg/JointAnglesWithSpeed.msg
  DEPENDENCIES std_msgs)
ament_package()
