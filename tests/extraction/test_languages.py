import pytest

from extraction.languages import language_of
from extraction.screening.screen import Screen, movie_templates
from extraction.screenplay.sentences import sentences_of


@pytest.mark.parametrize(
    ("text", "stated", "language"),
    [
        ("André runs to the barn.", None, "en"),
        ("李雷打了Rex和韩梅。", None, "zh"),
        ("A sign over the door of the noodle shop reads 福.", None, "en"),
        ("ضرب علي", None, "und"),
        ("太郎が学校へ走った。", None, "und"),
        ("Léa court vers la grange.", "und", "und"),
        ("李雷打了韩梅。", "en", "zh"),
        ("Mia runs.", "zh", "en"),
        ("1984", "zh", "zh"),
    ],
)
def test_the_letters_overrule_only_a_language_that_they_cannot_be(text, stated, language):
    assert language_of([text], stated) == language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Mia grabs the pistol, turns, fires twice, ducks behind crates.", "en"),
        ("Léa prend le pistolet et tire sur Rex.", "und"),
        ("Mia nimmt die Pistole und schiesst auf Rex.", "und"),
    ],
)
def test_enough_latin_text_tells_english_from_the_rest(text, language):
    assert language_of([text] * 50) == language
    assert language_of([text] * 50, "en") == "en"


@pytest.mark.parametrize(
    "sentences",
    [
        ["李雷开枪。", "韩梅倒下！", "为什么？"],
        ["李雷开枪!", "韩梅倒下?", "他跑了.", "她也跑了。"],
        ["他说：“快跑！别回头。”", "她没动。"],
        ["股价涨了3.5%,见www.example.com上的公告。"],
    ],
)
def test_chinese_is_cut_at_wide_and_narrow_stops(sentences):
    assert [text for _, text in sentences_of("".join(sentences))] == sentences


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("李雷朝韩梅开了一枪。", {"Exchange of Fire"}),
        ("她吃惊地看着走廊，露出微笑。", set()),
        ("他一边喝汤，一边把信递过去。", {"Dining", "Handover", "Travel"}),
    ],
)
def test_the_chinese_templates_match_events_and_not_look_alikes(text, types):
    assert {match.type for match in Screen(movie_templates("zh")).matches(text)} == types


def test_each_language_has_templates_for_every_type():
    english, chinese = ({t.type for t in movie_templates(code)} for code in ("en", "zh"))
    assert english == chinese and len(chinese) == 12
    assert movie_templates("und") == []
