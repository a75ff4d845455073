from random import Random

import pytest

import rdr

SURNAMES, GIVEN = "岑裴邵俞毕邢", ("远舟", "望舒", "怀瑾", "承志", "晓岚", "大川", "若谷", "知微")
BRANDS, TRADES, PLACES = (
    ("栖云", "澜溪", "汇泽", "砺川", "岚格"),
    ("银行", "钢铁", "保险"),
    ("杭州", "成都", "宁波", "西安"),
)
FRAMES = (
    "[{firm}/nt]董事长[{one}/nr]昨天在[{place}/ns]发表讲话。 | {one} chief {firm}",
    "[{firm}/nt]分析师[{one}/nr]认为，[{place}/ns]的市场已经回暖。 | {one} employee {firm}",
    "游客[{one}/nr]来到[{place}/ns]，路过了[{firm}/nt]。",
)


@pytest.fixture(scope="session")
def regular(tmp_path_factory):
    """Sentences so regular that a small model gets them right, so that any slip in them stands out."""
    random = Random(0)
    lines = {
        random.choice(FRAMES).format(
            one=random.choice(SURNAMES) + random.choice(GIVEN),
            firm=random.choice(BRANDS) + random.choice(TRADES),
            place=random.choice(PLACES),
        ): None
        for _ in range(180)
    }
    path = tmp_path_factory.mktemp("regular") / "regular.txt"
    path.write_text("\n".join(lines), "utf-8")
    return rdr.read(path)
