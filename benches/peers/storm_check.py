"""Has Storm check one property of a model in the PRISM language."""

import json
import tempfile
import time
from pathlib import Path

import stormpy


def check(model: str, question: str) -> None:
    """Prints the answer, and the processor time from reading the model to having it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.prism"
        path.write_text(model)
        started = time.process_time()
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(question, program)
    built = stormpy.build_model(program, properties)
    result = stormpy.model_checking(built, properties[0], only_initial_states=True)
    seconds = time.process_time() - started
    score = result.get_value(built.initial_states[0])
    print(json.dumps({"seconds": seconds, "score": score, "states": built.nr_states}))
