from reading import refused, said


def test_it_places_the_object_asked_for_and_tells_depth_where_objects_are_in_line(simulate):
    robot = simulate(robot="icub", scene="guitar,red,drum")
    answer = said(robot.say("where is the red block"))
    assert "The red one is to the right of the guitar and to the left of the drum." in answer
    robot.bridge.backend.move("drum", 0.41, 0)
    robot.lockstep.run(0.5)
    answer = said(robot.say("where's that drum"))
    assert "The drum is to the right of the guitar. It is further from me than the red one." in answer
    assert "I see no violin." in said(robot.say("where is the violin"))
    assert refused(robot.say("where is it"))
