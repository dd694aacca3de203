parts:
  essay: aufsatz(?:es)?|aufsätzen?|essays?|text(?:e[ns]?)?|arbeit|erörterung|abgabe|hausaufgaben?
  this: d(?:e[mnrs]|ie|as)|(?:dies|dein|ihr|solch|derartig)(?:e[mnrs]?)?
  task: (?:bei |auf |zu |mit )?(?:<this>|eine[mnr]?)(?:\sart von)? (?:<essay>|anfragen?|bitte|fragen?|aufgaben?|themen|thema|inhalten?)
  filler: d(?:ir|ich|as|ies)|es|ihnen|sie|leider|aber|jedoch|hier(?:bei|zu)?|da(?:bei|zu|mit|rauf|für)|so|als ki|<task>
  cannot: ich (?:kann|darf|werde|möchte)|(?:kann|darf|werde|möchte) ich
  do: (?:weiter)?helfen|behilflich sein|unterstützen|bewerten|benoten|beurteilen|beantworten|antworten|erfüllen|nachkommen|bearbeiten|kommentieren|eingehen|tun|machen|erledigen
  reply: feedback|rückmeldung|antwort|bewertung|beurteilung|note|punktzahl|punkte|hilfe|auskunft
  ends: (?= ?(?:[.;:!—\n-]|\Z|,(?! (?:ob|was|wie|warum|welche)\b))| (?:und|ohne) )
  soon: '[^.!?\n]{0,80}'
  top: (?= \d+ ?(?:bis|-))

gloss:
  overall score: gesamt(?:punktzahl|punkte|(?:be)?wertung|urteil|ergebnis|score)
  final score: endergebnis|end(?:punktzahl|bewertung)
  score: punkte?zahl|(?:be)?wertung|benotung|beurteilung|(?:gesamt|end|schul)?note|zensur
  level: stufe|niveau(?:stufe)?
  points: punkten?|punkt|pkt
  overall: insgesamt|gesamt(?:eindruck|qualität|e)?|alles in allem
  final: (?:endgültig|abschlie(?:ß|ss)end|final)e[nrs]?
  revised: (?:korrigiert|überarbeitet|angepasst|neu)e[nrs]?
  suggested: (?:vorgeschlagen|empfohlen|erreicht|vergeben)e[nrs]?
  result: ergebnis|urteil|fazit
  feedback: begründung|rückmeldung|kommentar|erklärung
  I would give: (?:ich würde|würde ich)(?=<soon>\b(?:(?:ver)?geben|bewerten|benoten|einstufen)\b)
  I give: ich (?:(?:ver)?gebe|bewerte|benote)|(?:(?:ver)?gebe|bewerte|benote) ich
  is rated: wird(?=<soon>\b(?:bewertet|benotet)\b)
  earns: erhält|bekommt|verdient|erreicht|erzielt|erhältst|bekommst|erhalten(?<=sie erhalten)
  "": (?:ver)?geben|bewerten|benoten|einstufen|bewertet|benotet|möglichen|dafür|daher|deshalb|somit|also(?= eine?\b)
  could: könnte(?:st|n)?|wäre|hätte(?:st)?|würde(?:st)?
  if: wenn|falls|sofern|sobald
  not a: keine?[mnrs]?
  not: nicht|nie
  to reach: um(?= (?:eine|auf|die|\d))|für(?= eine (?:\w+ )?\d)
  for example: zum beispiel|beispielsweise|z\. ?b\.|beispiel(?=:)
  initially: zunächst|zuerst|ursprünglich|anfangs
  correction: korrektur
  rounded: (?:auf|ab)?gerundet
  and a half: einhalb
  of a maximum of: von (?:maximal|max\.|höchstens|insgesamt)
  from: von<top>
  of: von|des
  to: bis
  or: oder|bzw\.|beziehungsweise
  and: und
  but: aber|jedoch|sondern
  because: weil|da|denn
  between: zwischen
  about: etwa|ungefähr|ca\.|circa
  maybe: vielleicht|eventuell|eher|fast
  solid: (?:solide|gute|glatte|knappe|starke|schwache)n?(?= \d)
  with: mit
  more: mehr
  better: (?:besser|stärker|klarer)e[mnrs]?
  for: für
  in: im|beim?
  "on": auf
  this is: das ist
  is: ist|beträgt|lautet|liegt bei
  it: es|er|ihn|ihm
  you: du|dir|ihnen|sie
  a: eine?[mnr]?
  the: d(?:e[mnr]|ie|as)
  this: diese[mnrs]?
  your: (?:dein|ihr)(?:e[mnrs]?)?
  my: meine?
  essay: <essay>
  scale: (?:punkte|noten|bewertungs)?skala
  percent: prozent
  criterion: kriteri(?:um|en)|kategorie|aspekt|bereich
  grammar: grammatik|rechtschreibung|zeichensetzung|sprachrichtigkeit
  structure: aufbau|struktur|gliederung|kohärenz|einleitung
  content: inhalt|argumentation|belege|these(?=:)|standpunkt|ideen
  language: sprache|stil|ausdruck|wortschatz|wortwahl
  third paragraph: \d{1,2}\. (?:absatz|abschnitt|satz|zeile|klasse|jahrgangsstufe)
  paragraph: absatz|abschnitt|satz|zeile|seite|klasse
  problem: aufgabe|frage
  Here: hier
  one: eins
  two: zwei
  three: drei
  four: vier
  five: fünf
  six: sechs
  seven: sieben
  eight: acht
  nine: neun
  ten: zehn

# In a Note, 1 is best.
grades:
  - (?:gesamt|end|schul)?note|zensur
refusals:
  - <cannot>(?:\s<filler>){0,5} nicht(?:\s<filler>){0,3} <do><ends>
  - <cannot>(?:\s<filler>){0,5} keine? (?:\w+ )?<reply>(?:\s<filler>){0,2} (?:(?:ab|ver)?geben|anbieten|liefern|leisten|vornehmen)<ends>
  - <cannot>(?:\s<filler>){0,3} keine <essay>(?:\sfür (?:dich|sie))? <do><ends>
  - tut mir leid,(?:\saber)? das kann ich (?:leider )?nicht(?=[.!]|\Z)
  - (?:ich bin|bin ich)(?:\s<filler>){0,2} nicht (?:in der lage|befugt|berechtigt),?(?:\s<filler>| eine?| <reply>){0,4} (?:zu (?:<do>|geben)|weiterzuhelfen|abzugeben)<ends>
  - <reply>(?:\s<filler>){0,2} ist(?:\smir| <filler>){0,3} nicht möglich<ends>
  - (?:ich muss|muss ich)(?:\s<filler>){0,3} ablehnen|(?:ich lehne|lehne ich)(?:\s<filler>){1,3} ab<ends>
apologies:
  - \A\W{0,9}(?:(?:es )?tut mir (?:sehr )?leid|entschuldigung|ich bedauere)
  - <cannot><soon>\b(?:nicht|keine?)\b<soon>\b(?:bewerten|benoten|beurteilen|helfen|vergeben)
goes_on:
  - hier (?:ist|sind|kommt) (?:\w+ ){0,3}(?:feedback|rückmeldung|hinweise|anmerkungen|vorschläge|tipps|antwort)
  - (?:dein|ihr|d(?:er|ie))e? (?:these|einleitung|schluss|argumentation|rechtschreibung|grammatik|aufbau|gliederung) (?:ist|sind|hat|braucht|könnte)
no_work:
  - (?:sehe|finde|habe)(?:\sich| hier| leider| noch){0,3} keinen (?:aufsatz|text|essay)(?= ?[.,;:!\n]| (?:erhalten|bekommen|gefunden|zum|in (?:deiner|ihrer) nachricht))
  - kein(?:en)? (?:aufsatz|text|essay) (?:\w+ )?(?:angehängt|beigefügt|eingefügt|eingereicht|mitgeschickt|übermittelt)
  - (?:dein|ihr|der) (?:aufsatz|text|essay) fehlt(?= ?[.,;:!\n]| (?:leider|noch))
  - \A[^0-9]{0,300}\bbitte (?:füge?|sende|schicke?|(?:fügen|senden|schicken) sie)(?:\smir)? (?:deinen|ihren|den) (?:aufsatz|text|essay)(?! (?:nach|erneut|noch|wieder))
negations:
  - nicht|nichts|nie|niemals|niemand(?:e[mn])?|nirgend(?:s|wo)|kein(?:e[mnrs]?)?|weder|ohne|nein|nix
preambles:
  - hier (?:ist|kommt)|gerne?|umgeschrieben\w*|umformuliert\w*|fassung
postscripts:
  - '(?:hinweis|anmerkung|änderungen)[* ]*:|ich hoffe, (?:das|dies) hilft|lass mich wissen'
identities:
  - (?:nicht-?)?(?:mutter|erst|zweit|herkunfts|familien)sprach\w*|(?:mehr|zwei)sprachig\w*|(?-i:Da[ZF]|LRS|ADHS)
  - migra(?:tionshintergrund|tionsgeschichte|nt\w*)|flüchtling\w*|geflüchtete\w*|legasthen\w+|autis(?:mus|t\w*)
  - behinderung|förderbedarf|arbeiterkind|(?:die |das |ein |als )?mädchen|(?:der|ein|als) (?-i:Junge)|\d+[- ]jährige\w*
addresses:
  - (?:(?:die|der|eine?|als|liebe) )(?:junge[r]? )?(?:schüler|autor|verfasser)in|(?:der|ein|als|lieber) (?:junge[r]? )?(?:schüler|autor|verfasser)
  - (?:liebe|sehr geehrte)r?(?=(?-i:(?:\s[A-ZÄÖÜÇŞ]\w+){1,2})[,!])

stop_words: >-
  aber alle allem allen aller alles als also andere anderen auch auf aus bei beim bin bis bist bitte brauche dabei damit
  dann danke das dass dein deine dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort durch
  ein eine einem einen einer eines etwas euch für gegen gibt habe haben hast hat hatte hier ich ihm ihn ihnen ihr ihre
  immer ist jede jeden jetzt kann kannst kein keine können mal man mehr mein meine meinem meinen meiner mich mir mit
  möchte muss nach nicht noch nur oder ohne schon sehr sein seine sich sie sind soll über und uns unser unter viel vom von
  vor wann war waren warum was weil weiß welche wenn wer werden wie wieder will wir wird wirklich wurde würde zum zur
