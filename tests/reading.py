"""Short ways to read a list of events."""


def kinds(events):
    return [event.kind for event in events]


def field(events, kind, name):
    return [event[name] for event in events if event.kind == kind]


def touched(events):
    return field(events, "touched", "object")


def meant(events):
    return field(events, "meaning", "text")


def said(events):
    return " ".join(field(events, "said", "text"))


def refused(events):
    return "refused" in kinds(events) and "moving" not in kinds(events)
