"""The text that Whisper is told came before, which makes it expect the taught sentences."""

from linkbot.speech.vocabulary import Vocabulary

MOST_WORDS = 110
MOST_TOKENS = 220  # half of the decoder's places

# Shown commands alone, Whisper skips a word that comes before one. So it is also shown these.
OPENINGS = ("don't", "I", "do not", "he", "never", "did you")


def prompt_text(vocabulary: Vocabulary) -> str:
    lines = vocabulary.examples(MOST_WORDS)
    commands = [line for line in lines if len(line) > 2]
    # Answers of one word go first: near the end they invite transcripts of one word.
    lines = [line for line in lines if len(line) <= 2] + commands[::-1]
    for index, opening in enumerate(OPENINGS if commands else ()):
        command = commands[index % min(len(commands), 3)]
        lines.insert(max(len(lines) - 1 - 2 * index, 0), (opening, *command[:5]))
    return "".join(f" {text[0].upper()}{text[1:]}." for text in map(" ".join, lines))
