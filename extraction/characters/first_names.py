"""The usual gender of common first names. A script's own pronouns overrule it."""

from extraction.characters.lexicon import word_set
from extraction.characters.text import Key

_MALE = word_set(
    "aaron adam al alan albert alfred andrew andy anthony arthur barry ben benjamin bernard bill "
    "billy bob bobby brad brian bruce carl carlos charles chuck dan daniel danny dave david dennis "
    "derek dick donald doug ed eddie edward eric ethan frank fred gary george gordon greg gus hank "
    "hans harold harry henry howard hugh ian isaac ivan jack jacob jake james jason jeff jeremy "
    "jerry jim jimmy joe joey john johnny jonathan jose joseph josh joshua juan justin karl keith "
    "ken kevin kyle larry lenny leo leon lou louis luca luis luke marcus mark martin marty matt "
    "matthew max michael miguel mike nathan ned neil nick nicholas nikola noah oliver omar oscar "
    "otto patrick paul pete peter phil philip ralph randy ray raymond rex richard rick rob robert "
    "roger ron roy russell ryan samuel scott sean simon stan stanley stephen steve steven ted "
    "thomas tim timothy todd tom tommy tony travis victor vince vincent walt walter wayne will "
    "william zach"
)
_FEMALE = word_set(
    "abby abigail agnes alice alison amber amy ann anne annie beatrice becky beth betsy betty "
    "bonnie bridget carmen carol caroline carolyn carrie catherine cathy charlotte chloe christine "
    "cindy claire connie daisy dawn debbie deborah denise diane dolores doris dorothy edith eileen "
    "elaine eleanor elizabeth ellen ellie emily erin esther ethel eve evelyn faith frances gail "
    "grace gwen hannah hazel heather helen holly hope ingrid irene iris isabel jane janet janice "
    "jean jennifer jenny jill joan joanne josephine joy joyce judith judy julie juliet june karen "
    "kate katherine kathleen kathy katie kay kim kitty lauren leah lily liz lois louise lucy lynn "
    "mabel madeline maggie margaret marge marie marilyn marion mary meg megan melanie michelle "
    "mildred molly nancy naomi natalie nicole nikki pam peggy penny phoebe phyllis rachel rose "
    "ruby ruth sally sarah sharon shirley sophie stacy stephanie sue susan tess tiffany valerie "
    "violet vivian wendy zoe"
)
_FEMALE_HAN = frozenset("芳娜丽娟敏静燕艳玲梅琳婷莉霞秀英兰萍红雪慧妮媛婉姐妹妈娘婶姨嫂奶婆女")
_MALE_HAN = frozenset("伟强磊军勇杰涛刚斌峰鹏龙虎雄国哥弟爸爹叔伯爷父男")


def usual_odds(name: Key) -> float:
    """The log odds that someone of this name is male, or 0 if the name says nothing."""
    first, last = name[0], name[-1]
    if first in _MALE or last in _MALE_HAN:
        return 4.5
    if first in _FEMALE or last in _FEMALE_HAN:
        return -4.5
    # Many surnames end so too.
    return -1.5 if len(first) > 2 and first.endswith(("A", "ETTE", "ELLE")) else 0
