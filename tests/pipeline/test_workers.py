import threading
from contextlib import closing
from itertools import count, islice

from publishing import eventually

from semsync_plugin.matching import model
from semsync_plugin.pipeline.allowance import Allowance
from semsync_plugin.pipeline.workers import Workers


def test_work_starts_at_once_and_endless_items_are_drawn_only_a_little_ahead():
    drawn, begun = count(), threading.Event()
    with closing(Workers("cpu", None)) as workers:
        fetched = workers.fetch(lambda number: begun.set() or number, drawn)
        assert begun.wait(60)
        found = workers.compute(lambda _, number: -number, ((number, number) for number in fetched))
        assert list(islice(found, 3000)) == [(number, -number) for number in range(3000)]
    assert next(drawn) < 6000


def test_an_allowance_holds_back_what_does_not_fit_and_lets_a_giant_go_alone():
    allowance, taken = Allowance(10), []
    allowance.take(4)
    allowance.take(6)
    giant = threading.Thread(target=lambda: (allowance.take(50), taken.append(50)))
    giant.start()
    allowance.give_back(4)
    giant.join(0.1)
    assert not taken
    allowance.give_back(6)
    eventually(lambda: taken)


def test_a_model_has_one_name_wherever_it_lies(tmp_path):
    cached = model.locate(None)
    (tmp_path / "model.safetensors").write_bytes((cached / "model.safetensors").read_bytes())
    assert model.extractor(tmp_path) == model.extractor(cached)
    (tmp_path / "model.safetensors").unlink()
