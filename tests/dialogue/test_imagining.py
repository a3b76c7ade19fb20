from reading import kinds, refused, said


def test_imagining_rehearses_and_nothing_moves_or_is_published(simulate):
    robot = simulate(scene="red,green")
    sent = {"imagined": [], "joint_target": [], "meaning": []}
    for topic, values in sent.items():
        robot.lockstep.tap(topic, values.append)

    assert kinds(robot.say("please imagine hit red slowly")) == ["heard", "imagined", "said"]
    assert refused(robot.say("imagine hit blue slowly"))
    # Neither the answer to a question nor a command after a pause is carried out.
    assert "fast" in said(robot.say("imagine you hit the green bell")).lower()
    assert "imagined" in kinds(robot.say("fast"))
    assert "What shall I imagine" in said(robot.say("imagine"))
    assert "imagined" in kinds(robot.say("hit red fast"))

    slowly, _, fast = (target.motion for target in sent["imagined"])
    assert slowly.duration > fast.duration > 1
    assert sent["joint_target"] == sent["meaning"] == []
