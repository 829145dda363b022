import json
import random

from markovtext import NgramModel, discover, read_dictionary


def test_a_name_seen_five_times_is_found_and_becomes_a_dictionary(
    cli, people_daily, tagger, tmp_path
):
    lines = ["".join(word for word, _ in sentence) for sentence in people_daily[0][:1500]]
    lines += [
        "住建部发布通知",
        "记者从住建部获悉",
        "据住建部消息",
        "专访住建部官员",
        "本报讯：住建部今天开会",
    ]
    random.Random(1).shuffle(lines)
    (tmp_path / "a.txt").write_text("\n".join(lines + lines[:50]), "utf-8")
    found = [
        json.loads(line)
        for line in cli("discover", "a.txt", "--json", "-o", "new.txt").out.splitlines()
    ]
    assert {one["word"]: one["count"] for one in found}["住建部"] == 5
    assert not [one for one in found if one["word"][-1] in "的了" or one["word"] == "经济"]
    entries = read_dictionary(tmp_path / "new.txt")
    assert list(entries.items()) == [(one["word"], one["tag"]) for one in found]
    assert "住建部" in tagger.cut("住建部说", user_dict=entries)
    assert NgramModel.train(["住建部说"], user_dict=entries).pinyin("zhujianbu")[0].text == "住建部"
    assert "住建部" not in [one.word for one in discover(lines, user_dict=entries)]
    assert "not overwritten" in cli("discover", "a.txt", "-o", "a.txt").err


def test_a_text_with_nothing_to_find():
    assert discover([]) == discover(["abc", "", "好"]) == discover(["好" * 50]) == []
