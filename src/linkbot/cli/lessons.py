import click

from linkbot.cli._stack import stack_options


@click.command()
@click.option("--profile", default="default", show_default=True)
@stack_options(only=["robot"])
@click.option(
    "--delete", metavar="SENTENCE", help="Put this lesson aside, in the profile's folder `forgotten`."
)
def command(profile: str, robot: str, delete: str | None) -> None:
    """List what a profile has taught a robot, or delete a lesson.

    A running robot does not notice; tell that one "forget the lesson ...".
    """
    from linkbot.storage.corpus import format_example
    from linkbot.storage.profile import Profile
    from linkbot.storage.shown_motions import ShownMotions
    from linkbot.values.errors import LinkbotError
    from linkbot.values.words import split_words

    folder = Profile(profile)
    shown, lessons = (
        ShownMotions(folder, robot),
        folder.lessons([f"{robot}-commands", f"{robot}-descriptions"]),
    )
    if delete is None:
        for words in shown.sentences():
            files = [episode.name for episode in shown.episodes if episode.words == words]
            click.echo(f"{' '.join(words)} ; {' '.join(words)}  # shown by hand: {', '.join(files)}")
        for lesson in lessons:
            click.echo(format_example(lesson.example))
        click.echo(f"The profile is in {folder.folder}.", err=True)
        return
    words = split_words(delete)
    files = list({lesson.file.name for lesson in lessons if lesson.example.words == words})
    if not files and words not in shown.sentences():
        raise LinkbotError(f'The profile {profile} has no lesson "{delete}"; `linkbot lessons` lists them.')
    for name in files:
        folder.forget(folder.folder / "lessons" / name)
    if words in shown.sentences():
        shown.forget(words)
