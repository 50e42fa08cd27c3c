"""A data set with something to learn: the ideal answer is the snippet about what is eaten."""

import json
import random

ANIMALS = "otters seals crabs gulls terns eels cod rays herons newts".split()
PLACES = "Arran Bute Coll Eigg".split()
FOODS = "shrimp kelp snails worms".split()
ASIDES = [
    "Visitors photograph {animal} from boats.",
    "A museum at {place} shows stuffed {animal}.",
    "Old maps of {place} have drawings of {animal}.",
    "Children paint {animal} at school.",
    "Storms close the ferry to {place}.",
]


def question(animal, place, chance):
    answer = f"These {animal} mostly eat fresh {chance.choice(FOODS)} near {place}."
    snippets = [answer.replace("These", "Wild"), *ASIDES]
    chance.shuffle(snippets)
    return {
        "id": f"{animal}-{place}",
        "body": f"What is known of {animal} at {place}?",
        "type": "factoid",
        "ideal_answer": [answer],
        "snippets": [{"text": text.format(animal=animal, place=place)} for text in snippets],
    }


def write_toy(path, places=PLACES):
    chance = random.Random(0)
    questions = [question(animal, place, chance) for place in places for animal in ANIMALS]
    path.write_text(json.dumps({"questions": questions}))
    return path
