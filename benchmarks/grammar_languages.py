"""Development corpora: model-written templates in five languages, spoken by made-up speakers.

The grammar's settings were chosen on these. Each speaker has favourite constructions, verbs and fillers,
so leaving one out tests new wording. `python benchmarks/grammar_languages.py FOLDER` writes them as files.
"""

import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from linkbot.storage.corpus import write_corpus
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.words import split_words


@dataclass(frozen=True)
class Language:
    """Alternatives are parted by `|`, the usual ones first. `*` marks the word that says a symbol.

    A verb has its forms parted by `/`: the order, and the one in a subordinate clause. In `joins`, A is
    done before B, and a small letter asks for the subordinate form.
    """

    verbs: dict[str, str]
    things: dict[str, str]
    places: dict[str, str]
    it: str
    clauses: str  # with V for the verb, O for the object and P for the place
    subclauses: str
    joins: str
    pair: str  # O and Q under one verb
    twice: str
    wraps: str


ENGLISH = Language(
    {
        "point": "*point to/*pointing to|*point at/*pointing at|*indicate/*indicating|*show me/*showing me",
        "touch": "*touch/*touching|*tap/*tapping|gently *touch/gently *touching|*poke/*poking",
        "grasp": "*grasp/*grasping|*grab/*grabbing|*take hold of/*taking hold of|*lift/*lifting",
        "put": "*put/*putting|*place/*placing|*set down/*setting down|*bring/*bringing",
        "push": "*push/*pushing|*slide/*sliding|*shove/*shoving",
    },
    {name: f"the *{name}|*{name}|that *{name}|the little *{name}" for name in ("cup", "ball", "book", "key")},
    {
        "left": "on the *left|to the *left|*left|to your *left hand side|over to the *left",
        "right": "on the *right|to the *right|*right|to your *right hand side|towards the *right",
        "middle": "in the *middle|to the *middle|in the *centre|into the *middle of the table",
    },
    "it|it|the same thing|that one|this object",
    "V O P|V O P|V O P|V O P|V P O",
    "V O P",
    "A and B|A then B|A and then B|A before b|B after a|before b A|after a B|before you B A|after you A B|"
    "first A then B|B but first A|A and after that B|B after you A|A before you B|A B|A and afterwards B|"
    "start by a and finish by b|A followed by b|once you A B|B but before that A|A and when you are done B|"
    "prior to b A|A and next B|B but only after a|A and right after B",
    "O and Q|O then Q|O and then Q|both O and Q|first O and then Q",
    "A twice|A two times|twice A|A and do it again|A and then once more",
    "S|S|S|S|please S|S please|could you S|now S|i want you to S|S for me|robot S|try to S|S thank you|"
    "would you be so kind as to S|go ahead and S|S right away|all you have to do is S|okay S quickly",
)
GERMAN = Language(
    {
        "point": "*zeige/*zeigst|*zeig/*zeigst|*deute/*deutest",
        "touch": "*berühre/*berührst|*berühr/*berührst|*streichle/*streichelst",
        "grasp": "*greife/*greifst|*nimm/*nimmst|*packe/*packst",
        "put": "*lege/*legst|*stelle/*stellst|*leg/*legst|*setze/*setzt",
        "push": "*schiebe/*schiebst|*schieb/*schiebst|*drücke/*drückst",
    },
    {
        "cup": "die *tasse|den *becher|die kleine *tasse",
        "ball": "den *ball|diesen *ball|die *kugel",
        "book": "das *buch|dieses *buch",
        "key": "den *schlüssel|den alten *schlüssel",
    },
    {
        "left": "nach *links|auf die *linke seite|*links hin",
        "right": "nach *rechts|auf die *rechte seite|*rechts hin",
        "middle": "in die *mitte|zur *mitte|ins *zentrum",
    },
    "es|ihn|sie|dasselbe ding",
    "V O P|V O P|V bitte O P|V mal O P|V jetzt O P",
    "O P V",
    "A und B|A und dann B|A dann B|A bevor du b|bevor du b A|B nachdem du a|nachdem du a B|A danach B|"
    "zuerst A dann B|B aber vorher A|A und anschließend B|ehe du b A|sobald du a B|A und zum schluss B",
    "O und Q|O und dann Q|erst O dann Q|sowohl O als auch Q",
    "A zweimal|A und das zweimal|A und noch einmal",
    "S|S|S|S|bitte S|S bitte|roboter S|S danke|sei so gut und S|also S|los S|S wenn es geht",
)
JAPANESE = Language(
    {
        "point": "*sashite/*sasu|*shimeshite/*shimesu",
        "touch": "*sawatte/*sawaru|*furete/*fureru|*tataite/*tataku",
        "grasp": "*tsukande/*tsukamu|*totte/*toru|*nigitte/*nigiru",
        "put": "*oite/*oku|*utsushite/*utsusu",
        "push": "*oshite/*osu|*zurashite/*zurasu",
    },
    {
        "cup": "*koppu o|sono *koppu o|*kappu o",
        "ball": "*booru o|ano *booru o|*tama o",
        "book": "*hon o|sono *hon o",
        "key": "*kagi o|chiisai *kagi o",
    },
    {
        "left": "*hidari ni|*hidari e|*hidari no hou ni|*hidari gawa ni",
        "right": "*migi ni|*migi e|*migi no hou ni|*migi gawa ni",
        "middle": "*mannaka ni|*mannaka e|*chuuou ni",
    },
    "sore o||onaji mono o",
    "O P V|O P V|O P V|P O V|O P yukkuri V",
    "O P V|O P V|P O V",
    "A B|A kara B|A sorekara B|b mae ni A|mazu A tsugi ni B|A sono ato de B|B demo sono mae ni A|"
    "A soshite B|saisho ni A saigo ni B|b yori saki ni A",
    "O soshite Q|O sorekara Q",
    "nikai A|A mou ichido|nido A",
    "S|S|S kudasai|S kudasai|S ne|robotto S|S kuremasu ka|sumimasen S kudasai|jaa S|S hoshii",
)
FRENCH = Language(
    {
        "point": "*montre/*montrer|*pointe/*pointer|*désigne/*désigner|*indique moi/m' *indiquer",
        "touch": "*touche/*toucher|*effleure/*effleurer|*tape sur/*taper sur",
        "grasp": "*prends/*prendre|*attrape/*attraper|*saisis/*saisir",
        "put": "*mets/*mettre|*pose/*poser|*place/*placer",
        "push": "*pousse/*pousser|fais *glisser/faire *glisser",
    },
    {
        "cup": "la *tasse|cette *tasse|la petite *tasse",
        "ball": "la *balle|le *ballon",
        "book": "le *livre|ce *livre|le *bouquin",
        "key": "la *clé|la vieille *clé",
    },
    {
        "left": "à *gauche|sur la *gauche|vers la *gauche|du côté *gauche",
        "right": "à *droite|sur la *droite|vers la *droite",
        "middle": "au *milieu|au *centre|au *milieu de la table",
    },
    "la|le|cet objet|la même chose",
    "V O P|V O P|V O P|V P O",
    "V O P",
    "A puis B|A et B|A et ensuite B|A avant de b|avant de b A|d'abord A puis B|B mais d'abord A|"
    "commence par a puis B|A et après B|B mais avant A|A pour ensuite b|A et termine par b",
    "O et Q|O puis Q|O ainsi que Q",
    "A deux fois|A et recommence|A à deux reprises",
    "S|S|S|S|S s'il te plaît|maintenant S|allez S|robot S|S merci|bon alors S|S tout de suite",
)
TURKISH = Language(
    {
        "point": "*göster/*göstermeden|*işaretle/*işaretlemeden",
        "touch": "*elle/*ellemeden|*yokla/*yoklamadan",
        "grasp": "*tut/*tutmadan|*al/*almadan|*kavra/*kavramadan",
        "put": "*koy/*koymadan|*yerleştir/*yerleştirmeden",
        "push": "*it/*itmeden|*kaydir/*kaydirmadan",
    },
    {
        "cup": "*kupayi|şu *kupayi",
        "ball": "*topu|küçük *topu",
        "book": "*defteri|o *defteri",
        "key": "*kalemi",
    },
    {"left": "*sola|*sol tarafa", "right": "*sağa|*sağ tarafa", "middle": "*ortaya|tam *ortaya|*merkeze"},
    "onu||bunu",
    "O P V|O P V|O P V|P O V|O yavaşça P V",
    "O P V",
    "A ve B|A sonra B|b önce A|önce A sonra B|A ardindan B|B ama önce A|A ve daha sonra B|b evvel A",
    "O ve Q|hem O hem Q",
    "iki kez A|iki kere A|A ve tekrarla",
    "S|S|S|lütfen S|S lütfen|şimdi S|hadi S|robot S|S bakalim",
)
LANGUAGES = {"english": ENGLISH, "german": GERMAN, "japanese": JAPANESE, "french": FRENCH, "turkish": TURKISH}


class Speaker:
    def __init__(self, language: Language, chance: random.Random, literal: bool) -> None:
        """A `literal` corpus writes its meanings with the sentence's own words, as Hinaut's do."""
        self.language, self.chance, self.literal = language, chance, literal
        self.habits: dict[str, list[float]] = {}

    def pick(self, alternatives: str) -> str:
        options = alternatives.split("|")
        if alternatives not in self.habits:
            ranks = range(1, len(options) + 1)
            self.habits[alternatives] = [self.chance.gammavariate(0.7, 1 / rank) for rank in ranks]
        return self.chance.choices(options, self.habits[alternatives])[0]

    def example(self, name: str, most: int = 2) -> Example:
        language, chance = self.language, self.chance
        draw = chance.random()
        if draw < 0.15:
            text, predicates = self.clause()
        elif draw < 0.23:
            text, predicates = self.clause()
            text, predicates = self.pick(language.twice).replace("A", text), predicates * 2
        elif draw < 0.30:
            text, predicates = self.clause(shared=True)
        else:
            text, predicates = self.joined()
        for _ in range(chance.randint(2, most) - 2):
            more, last = self.clause()
            join = self.pick("|".join(language.joins.split("|")[:2]))
            text, predicates = join.replace("A", text).replace("B", more), predicates + last
        text = self.pick(language.wraps).replace("S", text)
        return Example(Meaning(tuple(predicates)), split_words(text), name)

    def joined(self) -> tuple[str, list[Predicate]]:
        join = self.pick(self.language.joins).split()
        same = self.chance.choice(list(self.language.things)) if self.chance.random() < 0.35 else None
        done: dict[str, list[Predicate]] = {}
        for index, part in enumerate(join):
            if part in "ABab":
                again = done[next(iter(done))][0].arguments[0] if done and same else None
                pronoun = again if self.chance.random() < 0.7 else None
                join[index], done[part.upper()] = self.clause(part.islower(), same, pronoun)
        return " ".join(join), done["A"] + done["B"]

    def clause(
        self, subordinate: bool = False, thing: str | None = None, it: str | None = None, shared: bool = False
    ) -> tuple[str, list[Predicate]]:
        language, chance = self.language, self.chance
        verb = chance.choice(list(language.verbs))
        first, second = chance.sample(list(language.things), 2)
        first = thing or first
        parts = {"V": self.pick(language.verbs[verb]).split("/")[subordinate], "P": ""}
        parts["O"] = self.pick(language.it if it else language.things[first])
        things = [it or self.symbol(first, parts["O"])]
        if shared:
            other = self.pick(language.things[second])
            parts["O"] = self.pick(language.pair).replace("O", parts["O"]).replace("Q", other)
            things.append(self.symbol(second, other))
        rest = []
        if verb in ("put", "push"):
            place = chance.choice(list(language.places))
            parts["P"] = self.pick(language.places[place])
            rest.append(self.symbol(place, parts["P"]))
        order = self.pick(language.subclauses if subordinate else language.clauses)
        text = " ".join(parts.get(part, part) for part in order.split())
        return text, [Predicate(self.symbol(verb, parts["V"]), (thing, *rest)) for thing in things]

    def symbol(self, concept: str, phrase: str) -> str:
        return re.findall(r"\*(\w+)", phrase)[0] if self.literal else concept


def corpus(
    language: str, literal: bool = False, speakers: int = 5, each: int = 40, seed: int = 0, most: int = 2
) -> list[Example]:
    chance = random.Random(f"{language} {seed}")
    people = [Speaker(LANGUAGES[language], chance, literal) for _ in range(speakers)]
    return [person.example(str(number), most) for number, person in enumerate(people, 1) for _ in range(each)]


if __name__ == "__main__":
    for name in LANGUAGES:
        write_corpus(Path(sys.argv[1]) / f"{name}.txt", corpus(name))
