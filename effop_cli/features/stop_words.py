"""English function words. Words that can be a subject (`interest`, `system`, `fire`) stay."""

_GROUPS = (
    "a an the this that these those each every either neither both all any some such no",
    "another other others much many more most less few several own same",
    "i me my mine myself we our ours ourselves you your yours yourself yourselves",
    "he him his himself she her hers herself it its itself they them their theirs themselves",
    "who whom whose which what when where why how whether there here",
    "something anything nothing everything someone anyone everyone",
    "am is are was were be been being have has had having do does did doing",
    "can cannot could may might must shall should will would",
    "i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll she'd she'll",
    "they're they've they'd they'll it'll isn't aren't wasn't weren't haven't hasn't hadn't",
    "don't doesn't didn't can't couldn't shouldn't won't wouldn't",
    "about above across after against along among around as at before behind below between by",
    "down during for from in into of off on onto out over per since than through to toward",
    "towards under until up upon via with within without",
    "and but or nor so yet if then else because although though while unless",
    "not also again already even ever just only quite rather still too very however thus",
    "therefore now once etc e.g i.e",
)

ENGLISH = frozenset(word for group in _GROUPS for word in group.split())
