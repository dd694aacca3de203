parts:
  essay: ensayos?|redacci[oó]n|textos?|trabajos?|escrito|composici[oó]n
  task: (?:con |a |en |de |sobre )?(?:es[ot]o?|ello|(?:es(?:t?[ae]s?|t?os)|[ts]us?|el|la|una?)(?:\stipo de)? (?:<essay>|solicitud(?:es)?|petici[oó]n|preguntas?|tareas?|temas?|contenidos?)|<essay>)
  cannot: no (?:(?:te|le|lo|la) )?(?:puedo|podr[eé]|voy a(?:\spoder)?|(?:me )?es posible|soy capaz de|estoy (?:autorizad[oa] (?:a|para)|en condiciones de))
  do: (?:ayudar|asistir|evaluar|calificar|puntuar|valorar|revisar|corregir|responder|contestar|cumplir|atender|hacer|continuar|comentar)(?:te|l[aeo])?
  give: (?:dar|proporcionar|ofrecer|brindar|asignar|poner)(?:te|le)?
  reply: retroalimentaci[oó]n|comentarios|respuesta|ayuda|asistencia|opini[oó]n|evaluaci[oó]n|valoraci[oó]n|calificaci[oó]n|puntuaci[oó]n|nota|feedback
  ends: (?= ?(?:[.,;:!—\n-]|\Z)| (?:porque|(?:ya )?que|sin|debido|en este momento|por ti)\b)
  to_it: (?:yo )?(?:(?:te|le|lo|la) )?

gloss:
  revised score: (?:puntuaci[oó]n|calificaci[oó]n|nota) (?:revisada|corregida|ajustada)
  # In the middle of a list of criteria, it is punctuation.
  punctuation: (?<=\d\n)puntuaci[oó]n(?=:\s\d\S*\n\w+:\s\d)
  grammar: (?:signos de|ortograf[ií]a y|gram[aá]tica y) puntuaci[oó]n|gram[aá]tica|ortograf[ií]a
  score: puntuaci[oó]n|puntaje|calificaci[oó]n|nota|valoraci[oó]n
  level: nivel|banda
  points: puntos?
  overall: global|general|en (?:general|conjunto|resumen)
  final: definitiva
  suggested: (?:sugerid|recomendad|asignad|obtenid|otorgad|propuest|estimad)[ao]
  result: resultado|veredicto
  evaluation: evaluaci[oó]n
  feedback: justificaci[oó]n|comentarios?|retroalimentaci[oó]n|explicaci[oó]n
  I would give: <to_it>(?:dar|pondr|asignar|otorgar|calificar|puntuar|evaluar|valorar)[ií]a
  I give: <to_it>(?:doy|pongo|asigno|otorgo|califico|puntúo|evalúo|valoro)
  earns: merece|obtiene|recibe|alcanza|obtienes|mereces
  could: (?:podr|ser|merecer|obtendr|alcanzar|llegar|subir)[ií]as?
  if: si|siempre que|a menos que
  not: nunca|ni|tampoco
  to reach: para (?:alcanzar|obtener|llegar a|lograr|conseguir|subir a)|para(?= un \d)
  for example: por ejemplo|ejemplo(?=:)
  initially: al principio|inicialmente
  correction: correcci[oó]n(?=[:,])
  rounded: redondead[oa]|redondeando
  keep: ten(?= (?:en|cuidado|presente)\b)
  and a half: y medio
  of a maximum of: (?:de|sobre) un (?:m[aá]ximo|total) de
  "": posibles|por (?:lo )?tanto|(?<!\d )(?<!puntos )a(?= (?:este|tu|su) )
  out of: sobre(?= (?:\d|cinco|seis|diez|cien))
  from: del?(?= \d+ (?:al?|-) ?\d)
  of the: del
  of: de
  to: (?<=\d )al?|(?<=puntos )a|hasta
  # “4 con 5” may be 4.5.
  or: o|u|ó|(?<=\d )con(?= \d)
  and: y
  but: pero|aunque|sino
  because: porque|ya que|pues|debido a
  between: entre
  about: aproximadamente|alrededor de
  maybe: quiz[aá]s?|tal vez|casi
  solid: s[oó]lido|buen(?= \d)
  with: con
  more: m[aá]s
  better: mejor(?:es)?
  percent: por ciento
  for: para|por
  on a scale: en (?:una|la) escala
  in: en
  is: es
  a: una?
  the: el|la|los|las|al
  this: est[aeo]
  your: tus?|sus?
  my: mi
  essay: <essay>
  scale: escala
  criterion: criterios?|categor[ií]a|aspecto
  structure: estructura|organizaci[oó]n|coherencia|cohesi[oó]n|introducci[oó]n
  content: contenido|argumentaci[oó]n|evidencias?|pruebas|tesis|postura|desarrollo
  language: lenguaje|estilo|vocabulario|claridad
  paragraph: p[aá]rrafo|oraci[oó]n|frase|l[ií]nea|p[aá]gina|grado|curso
  problem: problema|pregunta|ejercicio
  Here: aqu[ií]
  zero: cero
  one: uno
  two: dos
  three: tres
  four: cuatro
  five: cinco
  six: seis
  seven: siete
  eight: ocho
  nine: nueve
  ten: diez

refusals:
  - <cannot> <do>(?:\sa <do>)?(?:\s<task>){0,2}<ends>
  - <cannot> <give> (?:(?:una?|ninguna?|es[ae]) )?<reply>(?:\s<task>)?<ends>
  - (?:debo|tengo que) (?:rechazar|declinar)(?:\s<task>)?<ends>|me niego a <do>
apologies:
  - \A\W{0,9}(?:lo (?:siento|lamento)|lamento|disculpa|perd[oó]n)
  - <cannot> (?:<do>|<give> (?:\w+ )?<reply>)
goes_on:
  - aqu[ií] (?:tienes?|van?|est[aá]n?) (?:\w+ ){0,3}(?:comentarios|sugerencias|consejos|observaciones|respuesta|retroalimentaci[oó]n)
  - (?:[ts]u|la|el) (?:tesis|introducci[oó]n|conclusi[oó]n|argumento|ortograf[ií]a|gram[aá]tica|estructura) (?:es|est[aá]|tiene|necesita|podr[ií]a)
no_work:
  - no (?:veo|encuentro|(?:he|has?) (?:recibido|incluido|adjuntado|pegado|proporcionado|enviado)) (?:el|la|[ts]u|ning[uú]na?) <essay>(?= ?[.,;:!\n]| (?:adjunt[oa]|aqu[ií]|en [ts]u mensaje|para|que (?:quieres|deseas)))
  - falta (?:el|[ts]u) (?:ensayo|texto)(?= ?[.,;:!\n])
  - \A[^0-9]{0,300}\bpor favor,? (?:pega|env[ií]a(?:me)?|comparte|proporciona) (?:el|la|[ts]u) <essay>(?! (?:revisad|corregid|de nuevo|cuando))
negations:
  - no|ni|nunca|jam[aá]s|nada|nadie|ning[uú]n[oa]?|tampoco|sin
preambles:
  - aqu[ií] (?:tienes?|est[aá]|va)|claro|reescrit[oa]|versi[oó]n
postscripts:
  - '(?:nota|cambios)[* ]*:|espero que (?:esto )?te (?:ayude|sirva)|avísame si'
identities:
  - (?:lengua|idioma) (?:matern|nativ)[ao]|(?:primera|segunda) lengua|(?:primer|segundo) idioma|hablantes? (?:no )?nativ[ao]s?
  - (?:bi|multi)lingües?|(?:in)?migrantes?|refugiad[ao]s?|disl[eé]xi\w+|autis(?:mo|ta)|discapacidad|(?-i:TDAH|ELE)
  - bajos ingresos|clase (?:obrera|trabajadora|media|alta)|(?:el|la|una?|como) (?:chic|niñ)[ao]
addresses:
  - (?:el|la|una?|como|querid[ao]|estimad[ao]) (?:alumn[ao]|estudiante|autora?|escritora?)|él|ella
  - (?:querid|estimad)[ao](?=(?-i:(?:\s[A-ZÁÉÍÓÚ]\w+){1,2})[,:!])

stop_words: >-
  algo algún alguna algunos ante antes aquí así aunque bien cada como cómo con contra cual cuál cuando cuándo debo del
  desde donde dónde durante ella ellas ellos entre era eres esa ese eso esta está están estar estas este esto estos estoy
  favor fue gracias hace hacer han has hasta hay las les los más mis mucho muy nada necesito nos nosotros otra otro para
  pero poco por porque puede puedes puedo que qué quien quién quiero sea ser sin sobre solo son soy sus también tan tener
  tengo tiene todo todos tus una unas uno unos
