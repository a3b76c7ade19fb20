std_msgs/Header header
uint16 frequency
uint8[] channel_map
int16[] data
