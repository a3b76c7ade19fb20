import click


@click.command()
@click.option("--profile", default="default", show_default=True)
@click.option("--forget", metavar="NAME", help='Put "my mug" aside, in the profile\'s folder `forgotten`.')
def command(profile: str, forget: str | None) -> None:
    """List the objects that a profile was shown, or forget one.

    A running robot does not notice; tell that one "forget the object ...".
    """
    from linkbot.storage.profile import Profile
    from linkbot.storage.shown_objects import ShownObjects
    from linkbot.values.errors import LinkbotError
    from linkbot.values.words import split_words

    shelf = ShownObjects(Profile(profile))
    if forget is None:
        for shown in shelf.load():
            views = f"{len(shown.glimpses)} view{'s' * (len(shown.glimpses) > 1)}"
            click.echo(f"{' '.join(shown.name)}  # {views}{', grasped' * bool(shown.felt)}")
        click.echo(f"The objects are in {shelf.folder}.", err=True)
        return
    if not (unwanted := [shown for shown in shelf.load() if shown.name == split_words(forget)]):
        raise LinkbotError(f'The profile {profile} has no object "{forget}"; `linkbot objects` lists them.')
    for shown in unwanted:
        shelf.forget(shown)
