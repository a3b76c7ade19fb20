from linkbot.cli import main

main(prog_name="linkbot")
