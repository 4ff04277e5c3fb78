"""The words that the resolver knows without reading a script. All are in capitals."""

MALE, FEMALE = "male", "female"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.upper().split())


def _gendered(male: str, female: str, either: str = "") -> dict[str, str | None]:
    groups = ((either, None), (male, MALE), (female, FEMALE))
    return {word: gender for text, gender in groups for word in word_set(text)}


PRONOUNS = _gendered("he him his himself 他", "she her hers herself 她")
GROUP_PRONOUNS = word_set("they them their themselves both 他们 她们 他們 她們 两人 二人 俩人 兩人")
NOT_NAMES = (
    word_set(
        "i me my you your it its we us our all everyone everybody someone somebody nobody anyone "
        "something nothing everything one other others another each who which what that this these "
        "those there here together voice voices crowd camera continued cont'd more omitted end "
        "beat silence pause 我 你 它 我们 你们 众人 大家 旁白 画外音 字幕"
    )
    | PRONOUNS.keys()
    | GROUP_PRONOUNS
)

TITLES = _gendered(
    "mr mister sir lord king prince uncle father brother don herr monsieur senor señor grandpa",
    "mrs ms miss lady queen princess aunt auntie sister mother madame madam frau fraulein "
    "mademoiselle senora señora grandma",
    "dr doctor prof professor captain capt cpt chief lt lieutenant sgt sergeant col colonel gen "
    "general maj major cpl corporal pvt private pfc commander cmdr admiral det detective inspector "
    "officer agent sheriff deputy judge mayor senator president governor rev reverend nurse coach "
    "warden marshal master principal",
)
SHORT_TITLES = word_set("mr mrs ms dr prof capt cpt lt sgt col gen maj cpl pvt pfc cmdr det rev st")
AGES = word_set("young younger old older little teen teenage adult baby elderly")
NAME_PARTICLES = word_set("van von de del di da la le du al bin")

# Words that could mean anyone of the right gender.
GENERAL_NOUNS = _gendered(
    "man guy boy gentleman fellow lad",
    "woman girl lady gal",
    "figure person kid child stranger teenager youngster youth",
)
# Words whose meaning depends on whose they are.
RELATIVES = _gendered(
    "father dad daddy papa husband son brother uncle nephew grandfather grandpa grandson "
    "boyfriend fiance stepfather",
    "mother mom mommy mum mama momma wife daughter sister aunt niece grandmother grandma "
    "granddaughter girlfriend fiancee stepmother",
    "friend partner companion cousin boss lover roommate opponent",
)
_PLAIN = {
    **dict.fromkeys(word_set("dad daddy papa"), "FATHER"),
    **dict.fromkeys(word_set("mom mommy mum mama momma"), "MOTHER"),
    "GUY": "MAN",
}
CHILDREN = word_set("boy kid child lad youngster teenager")
ADULTS = word_set("man woman lady gentleman father dad mother mom husband wife uncle aunt")
CREATURES = word_set(
    "creature monster alien beast robot droid dragon dinosaur demon ghost zombie animal dog puppy "
    "cat horse wolf bear lion tiger fox rabbit bunny shark snake ape monkey baby infant"
)
OCCUPATIONS = _gendered(
    "waiter actor king prince priest monk butler cowboy lord master headmaster groom bellboy "
    "busboy host emperor duke wizard",
    "waitress actress queen princess nun maid hostess stewardess bride witch widow mistress "
    "housekeeper nanny empress duchess blonde brunette",
    "accountant agent aide analyst anchor announcer artist assailant assassin assistant astronaut "
    "attacker attendant attorney bailiff bandit banker barber bartender beggar biker bodyguard "
    "bouncer burglar butcher cabbie cadet captain cashier chauffeur chef chief clerk client clown "
    "coach colonel commander concierge conductor constable convict cook cop coroner corporal "
    "courier criminal customer dancer dealer dentist deputy detective director dispatcher doctor "
    "driver editor employee engineer executive farmer firefighter gangster gardener goon governor "
    "guard guest hitchhiker hooker hostage hunter inmate inspector instructor intern interpreter "
    "intruder jailer janitor journalist judge juror killer knight lawyer leader librarian "
    "lieutenant magician manager marine marshal mayor mechanic medic mercenary merchant messenger "
    "minister musician neighbor nurse officer operator orderly owner paramedic passenger patient "
    "patron peasant pedestrian photographer pilot pirate player porter preacher president "
    "principal prisoner producer professor proprietor prosecutor prostitute psychiatrist ranger "
    "receptionist reporter rider robber sailor scientist secretary senator sentry sergeant servant "
    "sheriff shooter shopkeeper singer slave sniper soldier spy stagehand steward student "
    "supervisor surgeon teacher tech technician teller terrorist therapist thief thug tourist "
    "tramp trooper usher valet vendor victim visitor volunteer warden warrior witness worker",
)
_NOUNS = {**dict.fromkeys(CREATURES), **OCCUPATIONS, **RELATIVES, **GENERAL_NOUNS}
_GROUPS = word_set(
    "people children crowd group police family couple team crew gang audience others troops class "
    "parents pair thieves wives ladies wolves"
)

INDEFINITE = word_set("a an another one some")
DETERMINERS = INDEFINITE | word_set("the this that each every no")
POSSESSIVES = word_set("his her their its our my your 's 的")
PREPOSITIONS = word_set(
    "about above across after against along alongside among around at atop before behind below "
    "beneath beside between beyond by down for from in inside into like near of off on onto "
    "opposite out outside over past through to toward towards under up upon with within without "
    "把 被 给 对 向 朝 跟"
)
SUBORDINATORS = word_set("as when while until before after because if though although where since")
CONJUNCTIONS = word_set("and but then or so yet & 和 与")
CLAUSE_WORDS = word_set("and but then that which who what how why to ,")
AUXILIARIES = word_set(
    "is was has had does did can can't cannot could will won't would doesn't isn't hasn't "
    "are were have do don't"
)
ADVERBS = word_set(
    "now just still again away back too also not never even almost already once alone suddenly "
    "finally slowly meanwhile later soon hard aside forward close closer tight only instead"
)
FUNCTION_WORDS = (
    DETERMINERS
    | POSSESSIVES
    | PREPOSITIONS
    | SUBORDINATORS
    | CONJUNCTIONS
    | AUXILIARIES
    | ADVERBS
    | NOT_NAMES
)


def is_person(word: str) -> bool:
    """Whether a word is a singular noun for someone."""
    return word in _NOUNS or (word.endswith("MAN") and len(word) > 5)


def is_group(word: str) -> bool:
    if word.endswith("MEN"):
        return is_person(word[:-3] + "MAN")
    return word in _GROUPS or (word.endswith("S") and is_person(word[:-1]))


def gender_of(noun: str) -> str | None:
    if noun in _NOUNS or not is_person(noun):
        return _NOUNS.get(noun)
    return FEMALE if noun.endswith("WOMAN") else MALE


def plain_noun(noun: str) -> str:
    return _PLAIN.get(noun, noun)
