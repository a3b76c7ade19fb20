"""Failures that a user can mend."""


class LinkbotError(Exception):
    """Its message is one plain sentence that names the cause, the file and the fix."""


class RefusalError(LinkbotError):
    """The robot will not do what was asked. Its message is what the robot says."""
