import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import sequence_labeling
from sklearn import metrics

from greek_legal_code.scoring.entities import entity_spans, score_entities
from greek_legal_code.scoring.ranking import score_confidence, score_level

NAMES = [str(n) for n in range(8)]
TAGS = st.sampled_from(["O", "O", *(f"{mark}-{kind}" for mark in "BIES" for kind in ("ORG", "LEG-REFS"))])


def test_scores_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    gold = random.integers(8, size=300)
    scores = random.random((300, 8)) + 0.3 * np.eye(8)[gold]
    bands = score_level(
        list(map(str, gold)), scores, NAMES, dict(zip(NAMES, [11, 50, 20, 10, 1, 2, 0, 0], strict=True))
    )
    best = scores.argmax(axis=1)
    assert bands["all"]["macro_f1"] == pytest.approx(metrics.f1_score(gold, best, average="macro"))
    for band, labels in {"all": list(range(8)), "frequent": [0, 1, 2], "few": [3, 4, 5], "zero": [6, 7]}.items():
        expected = metrics.precision_recall_fscore_support(gold, best, labels=labels, average="micro")[:3]
        assert [bands[band][name] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
        own = np.isin(gold, labels)
        assert bands[band]["ndcg@3"] == pytest.approx(
            metrics.ndcg_score(np.eye(8)[gold][own][:, labels], scores[own][:, labels], k=3)
        )
    assert bands["all"]["r@5"] == pytest.approx(metrics.top_k_accuracy_score(gold, scores, k=5))


def test_a_label_that_the_model_lacks_is_an_error():
    assert score_level(["0", "new"], np.eye(8)[:2], NAMES, {})["all"]["recall"] == 0.5


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    assert score_confidence(np.full(10, 0.9), np.arange(10) < 6)["ece"] == pytest.approx(0.3)


def test_the_metric_runs_without_a_network(tmp_path):
    from greek_legal_code.scoring.metric import LegalTopicMetric

    scores = LegalTopicMetric(cache_dir=str(tmp_path)).compute(predictions=[[0.9, 0.1], [0.8, 0.2]], references=[0, 1])
    assert scores["all"]["f1"] == 0.5


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=12), min_size=1, max_size=4))
def test_entity_scores_agree_with_seqeval(sentences):
    gold, predicted = ([[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1))
    assert [(kind, start, end - 1) for kind, start, end in entity_spans(gold[0])] == sequence_labeling.get_entities(
        gold[0]
    )
    scores = score_entities(gold, predicted)
    for mean in ("micro", "macro", "weighted") if scores["per_class"] else ():
        assert scores[mean]["f1"] == pytest.approx(sequence_labeling.f1_score(gold, predicted, average=mean))
