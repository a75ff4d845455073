"""How far a name identifies its bearer, which decides the mentions that may be merged."""

import re
from enum import Enum
from functools import lru_cache

from rdr.text import fold


class Reach(Enum):
    COLLECTION = "the same in every document"
    PARTNER = "one in every country, such as 外交部: the same only for the same fully named person or place"
    DOCUMENT = "one of many, such as 王某 or 教育局: the same only within a document"


_DIVISION = "[省市县区州镇乡村旗]"
_DOUBLE_SURNAME = "欧阳|司马|上官|诸葛|司徒|东方|皇甫|尉迟|公孙|慕容|令狐|夏侯|长孙|宇文|端木|南宫|西门|申屠|轩辕|独孤"
_ZONE = "(?:经济|技术|高新|产业|工业|经开|开发|自贸|保税|科技|新)+园?区"
_COMMON_WORD = (
    "第?[一二三四五六七八九十0-9]|人民|中心|实验|附属|高级|初级|职业|技术|师范|外国语|妇幼|保健|儿童|中医|口腔|肿瘤|精神"
    "|卫生|疾病|预防|控制|疾控|急救|指挥|服务|管理|研究|经济|工程|科学|供电|供水|自来水|燃气|公交|物业|城投|农商|农村|商业"
    "|[文理工法医商总分子母]"
)
_COMMON_KIND = "院|[大中小]学|学[校院]|中|幼儿园|公司|集团|[银分支]行|信用社|中心|所|图书馆|博物馆|电视台|协?会"

_MASKED = re.compile(r".*[某*×○〇].*|[\u4e00-\u9fff]x+[\u4e00-\u9fff]?|[a-z甲乙丙丁](?:公司|集团|银行|[省市县])")
_PART_OF_A_NAME = re.compile(f"阿.|[老小]?(?:{_DOUBLE_SURNAME}|.)(?:先生|女士|小姐|老师|医生|总|姓|氏)?")
_COMMON_PLACE = re.compile(
    f"{_ZONE}|(?:[东西南北中市]|[新老]?城)区|城关镇?|(?:人民|中山|解放|建设|文化|和平)(?:路|街|公园|广场)|火车站"
)

# For organisations, the first pattern that fits the whole name decides.
_BY_NAME_ALONE = (
    ("工商银行|人民银行|[立司]法院|陆委会|国台办|中联办|中情局|(?:白宫|中[建铁交]).+", Reach.COLLECTION),
    (f"(?:{_DIVISION}|该|当地|{_ZONE}).*|[本我]?(?:{_COMMON_WORD})*(?:{_COMMON_KIND})", Reach.DOCUMENT),
    ("国家(?:队|(?:安全|情报|经济).*)|中央(?:银行|委员会|政府)|最高法院|国务院", Reach.PARTNER),
    ("(?:国家|全国|中[央国共华纪]|最高|国务院|联合国|国际|世界|欧盟).+", Reach.COLLECTION),
    (".{2,}(?<![城和治社园景地])[省市县区州].+", Reach.COLLECTION),  # a place by its looks, though not marked
)
# A public body that holds no place name could be anyone's, whatever its field is called.
_WITHOUT_A_PLACE = (
    (".*(?:指挥|宣传|组织|统战)部", Reach.DOCUMENT),
    (
        ".*(?:(?<!俱乐)部|(?<!公)司|署|总局)|(?:联邦|国会|[参众上下]议?院).*|.{1,3}[监管]会|央行|议会|内阁|总[统理]府"
        "|[海陆空]军|[足篮]协|(?:工|民主|保守|自由|社会|绿|共产)党",
        Reach.PARTNER,
    ),
    (
        ".*(?:[局厅委办处]|办公室|委员?会|法院|检察院|政府|人大|政协|派出所|[大支中总]队|[妇残文]联|工商联|[科消]协"
        "|红十字会|海关)",
        Reach.DOCUMENT,
    ),
)


@lru_cache(maxsize=65_536)
def key(name: str) -> str:
    """What the spellings of one name share: script, width, letter case and blanks make no difference."""
    return "".join(fold(name).casefold().split())


@lru_cache(maxsize=65_536)
def reach(label: str, name: str, holds_place: bool) -> Reach:
    """`name` is a `key`; `holds_place` says that a place is marked inside it. In doubt, the reach is the shorter."""
    vague = {"nr": _PART_OF_A_NAME, "ns": _COMMON_PLACE}.get(label)
    if _MASKED.fullmatch(name) or (vague and vague.fullmatch(name)):
        return Reach.DOCUMENT
    rules = () if label != "nt" else _BY_NAME_ALONE if holds_place else _BY_NAME_ALONE + _WITHOUT_A_PLACE
    return next((found for pattern, found in rules if re.fullmatch(pattern, name)), Reach.COLLECTION)
