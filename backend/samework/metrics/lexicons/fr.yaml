parts:
  essay: essais?|r[ée]dactions?|dissertations?|textes?|travail|devoirs?|copie|composition
  task: (?:avec |à |sur |pour |de )?(?:cela|ça|ceci|(?:cet(?:te)? |ces? |t(?:on|a|es) |vo(?:tre|s) |l[ae] |l'|une? )(?:(?:type|genre) d(?:e |'))?(?:<essay>|demandes?|requêtes?|questions?|tâches?|sujets?|contenus?)|<essay>)
  sadly: (?:malheureusement |donc |hélas )?
  cannot: (?:je ne (?:peux|pourrai|vais|puis) <sadly>(?:pas )?|(?:je ne suis <sadly>pas (?:en mesure|capable)|il (?:ne m'est <sadly>pas possible|m'est <sadly>impossible)|je suis (?:incapable|dans l'impossibilité)) d(?:e |')|je ne suis pas autorisée? à )(?:vous |te |l[ae] |y |[tl]')?
  do: aider|assister|[ée]valuer|noter|corriger|r[ée]pondre|faire|traiter|satisfaire|donner suite|acc[ée]der|continuer|commenter
  give: donner|fournir|attribuer|offrir|proposer|mettre|faire
  reply: retours?|commentaires?|r[ée]ponse|aide|assistance|avis|[ée]valuation|note|score|feedback
  ends: (?= ?(?:[.,;:!—\n-]|\Z)| (?:car|parce|qui|sur ce point|sans|pour le moment|là-dessus|à (?:ta|votre) place)\b)
  i: (?:je (?:(?:lui|te|vous|le|la) )?|j'|je [tl]')

gloss:
  revised score: (?:note|score) (?:r[ée]vis|corrig|ajust)ée?
  footnote: note(?= \d :)
  level: niveau|palier
  score: note|notation|pointage|cote
  overall: globale?|g[ée]n[ée]rale?|d'ensemble|dans l'ensemble|globalement|au total|totale
  final: finale|d[ée]finiti(?:f|ve)
  suggested: (?:sugg[ée]r|recommand|attribu|propos|estim)ée?|obtenue?
  result: résultat
  evaluation: évaluation|appr[ée]ciation
  feedback: justification|commentaires?|explication
  I would give: <i>(?:donner|attribuer|mettr|accorder|noter|[ée]valuer)ais
  I give: <i>(?:donne|attribue|mets|accorde|note|évalue)
  earns: m[ée]rite[sz]?|obtient|obtiens|obtenez|reçoit|vaut
  could: (?:pourr|ser|m[ée]riter|obtiendr|vaudr|atteindr|aur)(?:ait|ais|iez)
  if: si|s'(?=il)|à condition
  not: pas|ne|n'|jamais|ni
  to reach: pour (?:atteindre|obtenir|avoir|viser|arriver à|passer à)|pour(?= un \d)
  for example: par exemple|exemple(?= ?:)
  initially: d'abord|au départ|initialement
  rounded: arrondie?
  and a half: et demie?
  of a maximum of: sur un (?:maximum|total) de
  "": possibles|donc|(?<!\d )(?<!points )à(?= (?:cet?|cette|ton|ta|votre) )
  on a scale: sur (?:une |l')[ée]chelle
  out of: sur(?= (?:\d|cinq|six|dix|vingt|cent))
  from: de(?= \d+ (?:à|-) ?\d)
  is: est(?:\sde)?|s'élève à
  it is: c'est
  of the: du|des
  of: de|d'
  to: à
  or: ou|voire
  and: et
  but: mais|cependant
  because: car|parce qu[e']|puisque
  between: entre
  about: environ
  maybe: peut-être|presque|plutôt
  solid: (?:solide|bon|petit)(?= \d)
  with: avec
  more: plus|davantage
  better: (?:une? |de )?meilleure?s?
  percent: pour cent
  for: pour
  in: en|dans
  "on": sur
  it: il|elle
  you: tu|vous
  one: un(?= sur )
  a: une?
  the: l[ae]|les|l'
  this: cet?|cette
  your: ton|ta|votre
  my: mon|ma
  essay: <essay>
  scale: échelle|barème
  criterion: crit[èe]res?|catégorie
  grammar: grammaire|orthographe|ponctuation|syntaxe
  structure: cohérence|plan
  content: contenu|preuves|thèse|idées|développement
  language: langue|langage|vocabulaire|clarté|expression
  paragraph: paragraphe|phrase|ligne|classe
  problem: problème|exercice
  Here: voici
  zero: zéro
  two: deux
  three: trois
  four: quatre
  five: cinq
  seven: sept
  eight: huit
  nine: neuf
  ten: dix(?!-)
  twenty: vingt(?!-| et)

refusals:
  - <cannot><do>(?:\sà <do>)?(?:\s<task>){0,2}<ends>
  - <cannot><give> (?:de |d'|une? )<reply>(?:\s<task>)?<ends>
  - je dois (?:refuser|d[ée]cliner)(?:\s<task>)?<ends>|je refuse d(?:e |')<do>
apologies:
  - \A\W{0,9}(?:(?:je suis (?:vraiment )?)?(?:d[ée]sol|navr)ée?|je regrette|je m'excuse)
  - <cannot>(?:<do>|<give> (?:de |d'|une? )<reply>)
goes_on:
  - voici (?:\w+ ){0,3}(?:commentaires|suggestions|conseils|remarques|r[ée]ponse|retour|pistes)
  - (?:t(?:on|a) |votre |l[ae] |l')(?:thèse|introduction|conclusion|argumentation|orthographe|grammaire|structure) (?:est|a|manque|pourrait)
no_work:
  - (?:ne (?:vois|trouve) (?:pas|aucune?)|n'(?:ai|as|avez) (?:pas (?:reçu|inclus|joint|collé|fourni)|reçu aucune?)) (?:de |d'|l[ae] |l'|t(?:on|a) |votre )?<essay>(?= ?[.,;:!\n]| (?:jointe?|ici|dans (?:ton|votre) message|à (?:[ée]valuer|noter|corriger)))
  - aucune? <essay> n'a été (?:fourni|joint|inclus|soumis)e?
  - \A[^0-9]{0,300}\b(?:veuillez|merci de) (?:coller|fournir|partager|(?:m')?envoyer) (?:l[ae] |l'|t(?:on|a) |votre )<essay>(?! (?:r[ée]vis|corrig))
negations:
  # Speech drops the “ne”.
  - pas|non|jamais|rien|aucune?|ni|sans|guère
preambles:
  - voici|voilà|bien sûr|réécrite?|reformulée?
postscripts:
  - (?:remarque|modifications)[* ]*:|j['’]espère que cela (?:t['’]|vous )aide
identities:
  - langue (?:maternelle|seconde|première|d['’]origine)|(?:première|seconde|deuxième) langue|locut(?:eur|rice) (?:non )?nati(?:f|ve)
  - allophones?|(?:bi|pluri)lingues?|(?:immigré|migrant|réfugié)e?s?|dyslexi\w+|autis[mt]e|handicap(?:ée?)?|(?-i:FLE|TDAH)
  - milieu (?:modeste|populaire|aisé)|(?:une|la|jeune) fille|(?:un|le|jeune) garçon
addresses:
  - (?:une?|cet(?:te)?|cher|chère) (?:élève|étudiante?)|l['’](?:étudiante?|aut(?:eure?|rice))
  - (?:cher|chère)(?=(?-i:(?:\s[A-ZÉ]\w+){1,2}) ?[,:!])

stop_words: >-
  alors après aussi autre aux avait avant avec avez avoir besoin bien car cela ces cet cette chez comme comment dans des
  dois donc dont elle elles encore entre est était été être faire fait faut ils leur leurs les lui mais même merci mes moi
  mon nos notre nous ont par parce pas peu peut peux plaît plus pour pourquoi quand que quel quelle quelles quels qui quoi
  sais sans ses son sont sous suis sur tes toi ton tous tout toute très une veux vos votre vous vraiment
