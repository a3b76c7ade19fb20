import numpy as np
import pytest

from linkbot.backends.sim.camera import Drawing
from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.vision.watcher import Watcher


class Studio:
    """Draws a robot's own view of a table, and looks at images as the vision node does."""

    def __init__(self, robot):
        self.robot = load_robot(robot)
        self.layout = load_layout(self.robot.scene)
        self.rest = self.robot.rest_pose

    def watcher(self):
        return Watcher(lambda topic, value: None, self.robot, self.layout)

    def look(self, image):
        return self.watcher().look(np.clip(image, 0, 255).astype(np.uint8), self.rest)

    def film(self, objects, poses, size=None, light=None):
        """An image for each pose. A light, given by its direction, casts shadows."""
        objects = self.layout.arrange(objects) if isinstance(objects, str) else objects
        spec = stage_spec(self.robot, self.layout, objects)
        if light:
            spec.lights[0].dir, spec.lights[0].pos = light, -1.5 * np.array(light)
            spec.lights[0].diffuse = [0.7] * 3
            spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.2] * 3, [0.1] * 3
        drawing, images = Drawing(spec, size or self.robot.camera.size, fine=bool(light)), []
        for pose in poses:
            drawing.pose(np.concatenate([pose, drawing.model.qpos0[len(pose) :]]))
            images.append(drawing.draw())
        drawing.close()
        return images

    def photo(self, objects, **settings):
        return self.film(objects, [self.rest], **settings)[0]


@pytest.fixture(scope="session")
def nao():
    return Studio("nao")


@pytest.fixture(scope="session")
def icub():
    return Studio("icub")
