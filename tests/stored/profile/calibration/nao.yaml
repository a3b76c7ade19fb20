layout:
  table:
    height: -0.075
    near: 0.085
    far: 0.36
    half_width: 0.26
  places:
    left:
    - 0.165
    - 0.075
    right:
    - 0.165
    - -0.075
  place_tolerance: 0.015
  thing:
    noun: bell
    radius: 0.03
    height: 0.045
    colour_height: 0.008
    mass: 0.0
    marker_size: 0.0
  default:
  - red
  - green
  colours:
    red: 4.0
    orange: 28.0
    yellow: 56.0
    green: 120.0
    cyan: 180.0
    blue: 232.0
    purple: 285.0
  hue_tolerance: 180.0
  markers: {}
  row: null
  heights: {}
rest:
  HeadPitch: 0.31
model: ''
camera:
  link: HeadPitch
  offset:
  - 0.05071
  - 0.0
  - 0.01774
  pitch: 0.692896
  horizontal_view: 1.06290551
  size:
  - 320
  - 240
  yaw: 0.0
  roll: 0.0
