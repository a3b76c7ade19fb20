# When a real NAO may move. Angles are radians. None of these was tuned on a physical robot.
straight: 0.35        # the most that a hip or a knee bends while it stands
standing_tilt: 0.15   # of the torso, while it stands
crouching_tilt: 0.5   # before and while it wakes
hot: 68               # degrees Celsius; naoqi_driver2 warns from here
cool: 60              # a robot that was hot waits for this
low_battery: 0.15     # of a full charge, unless it is charging
stiffness: 0.8        # of head and arms
standing_speed: 0.3   # a fraction of the top speed, for standing up
