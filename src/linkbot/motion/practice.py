from linkbot.motion.training_loop import Progress, Training

__all__ = ["Progress", "Training"]
