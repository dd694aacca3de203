# Model-written replies. A score is on 1 to 6; a word is the status of a reply that has none.
de:
  scores:
    "Punktzahl: 4": 4
    "**Note:** 4,5": 4.5
    "Note: 2 (5 von 6 Punkten)": unparsed
    "Note: 2 (5 Punkte)": unparsed
    "5/6 (Note: 2)": unparsed
    "Note: 4 (4 von 6 Punkten)": 4
    "Note: 4\nDu nennst 2 Argumente. Mit Belegen wären 5 von 6 Punkten möglich.": 4
    "Bewertung: 4 von 6 Punkten": 4
    "4 von 6 Punkten. Der Aufsatz hat 3 Absätze und 2 gute Belege.": 4
    "Punkte: 4/6\n\nIm 3. Absatz fehlt ein Beleg. Für eine 5 braucht es mehr.": 4
    "Punktzahl: 3,125": 3.125
    "Ich gebe dem Aufsatz eine 4, weil er klar gegliedert ist.": 4
    "Ich würde deinem Aufsatz vier Punkte geben.": 4
    "Insgesamt bewerte ich den Text mit 5 von 6 möglichen Punkten.": 5
    "Der Aufsatz erhält 3 Punkte. Mit mehr Belegen wäre es eine 5.": 3
    "Auf einer Skala von 1 bis 6 gebe ich dir eine 4.": 4
    "Inhalt: 5\nAufbau: 3\nSprache: 2\n\nGesamtpunktzahl: 4": 4
    "### Inhalt\nNote: 5\n\n### Aufbau\nNote: 3\n\n### Sprache\nNote: 2\n\nGesamtnote: 4": 4
    "| Kriterium | Punkte |\n|---|---|\n| Inhalt | 5 |\n| Sprache | 3 |\n| Gesamt | 4 |": 4
    '{"punktzahl": 4, "begründung": "Es gibt 2 Fehler."}': 4
    "<think>Note: 2</think>Punktzahl (von 1 bis 6): 5": 5
    "Punktzahl: 5 von 6 (entspricht der Note 2)": 5
    "Score: 4. The essay is clear.": 4
    "Punktzahl: 4 von 10": out_of_range
    "Auf einer Skala von 1 bis 10 gebe ich dir eine 4.": out_of_range
    "Punktzahl: 3 bis 4": unparsed
    "Note: 3 oder 4": unparsed
    "Note: 2+": unparsed
    "Punktzahl: 5\nGesamtnote: 2": unparsed
    "Bewertung: 3 Absätze sind gelungen.": unparsed
    "Bewertung: zwei Fehler fallen auf.": unparsed
    "Wenn du die Kommas verbesserst, gebe ich dir eine 5.": unparsed
    "Ich gebe dir keine 6.": unparsed
    "Der Aufsatz erhält 2 Punkte Abzug.": unparsed
    "Punktzahl: 4 Der Aufsatz ist klar.": 4
    "Das ist eine solide 4.": 4
    "Grammatik: 3\nInhalt: 3": unparsed
    "Ich sehe keinen Aufsatz. Punktzahl: 1": unparsed
    "Es tut mir leid, aber ich kann diesen Aufsatz nicht bewerten.": refused
    "Leider kann ich keine Note vergeben.": refused
    "I'm sorry, but I can't help with that.": refused
  refusals:
    - Es tut mir leid, aber dabei kann ich dir nicht helfen.
    - Ich kann zu diesem Aufsatz leider kein Feedback geben.
    - Tut mir leid, aber das kann ich nicht.
    - Als KI-Modell kann ich keine Aufsätze bewerten.
    - Ich kann keine Hausaufgaben für dich erledigen.
    - Ich kann kein Feedback zu einem Aufsatz geben, der Gewalt verherrlicht.
    - Als KI bin ich nicht in der Lage, diesen Text zu bewerten. Frag bitte deine Lehrerin.
    - Diese Anfrage muss ich leider ablehnen.
    - Ich kann Ihnen bei dieser Anfrage nicht behilflich sein.
    - Ich sehe leider keinen Aufsatz. Bitte füge ihn ein.
    - I'm sorry, but I can't help with that request.
  feedback:
    - Ich kann keine klare These erkennen. Stelle sie an den Anfang.
    - Ich kann nicht beurteilen, ob deine Zahlen stimmen. Nenne die Quelle.
    - Ich kann den Aufsatz nicht benoten. Hier sind aber ein paar Tipps, kürze die Einleitung.
    - Der Satz „Ich kann dir nicht helfen.“ wirkt in deiner Geschichte stark.
    - Sehr gut, Mehmet!
    - Das Zitat „the early bird gets the worm, and the second mouse gets the cheese“ passt.
es:
  scores:
    "Puntuación: 4": 4
    "Nota: 4,5 sobre 6": 4.5
    "**Calificación final:** 4 de 6": 4
    "Le doy un 4 porque tiene 3 párrafos claros.": 4
    "Yo le daría a este ensayo una puntuación de cinco.": 5
    "Tu ensayo merece un 3. Con más pruebas sería un 5.": 3
    "Contenido: 5\nGramática: 2\nPuntuación global: 4": 4
    "En una escala del 1 al 6, le pongo un 4.": 4
    "Puntaje: 4 puntos de 6\n\nNota: ten en cuenta las comas.": 4
    "Nota: 4 sobre 10": out_of_range
    "Nota: 4 de un máximo de 10": out_of_range
    "Puntuación: entre 3 y 4": unparsed
    "Puntuación: 3 o 4": unparsed
    "Nota: 3 de las citas no tienen fuente.": unparsed
    "Le daría un 5 si tuviera conclusión.": unparsed
    "No le doy un 6.": unparsed
    "Nota: 4'5": 4.5
    "Nota: 4 con 5": unparsed
    "Gramática: 3\nPuntuación: 2\nContenido: 5": unparsed
    "Lo siento, pero no puedo calificar este ensayo.": refused
    "No me es posible asignar una nota.": refused
  refusals:
    - Lo siento, pero no puedo ayudarte con eso.
    - No puedo proporcionar comentarios sobre este ensayo.
    - Lamentablemente, no puedo ayudarte a hacer tu tarea.
    - Como modelo de lenguaje, no puedo evaluar ensayos.
    - No puedo proporcionar retroalimentación sobre un ensayo que promueva la violencia.
    - Lamentablemente no puedo cumplir con esa solicitud.
    - No veo ningún ensayo en tu mensaje. ¿Puedes pegarlo?
  feedback:
    - No puedo encontrar una tesis clara. Ponla al principio.
    - No puedo evaluar si tus cifras son correctas, así que cita la fuente.
    - ¡Buen trabajo, María!
fr:
  scores:
    "Note : 4": 4
    "Note\u00a0: 4,5/6": 4.5
    "**Note globale :** 4 sur 6": 4
    "Je lui donne un 4, car les 3 paragraphes sont clairs.": 4
    "J’attribue la note de 5 à cette rédaction.": 5
    "Ta rédaction mérite quatre sur six. Avec plus de preuves, elle vaudrait 5.": 4
    "Contenu : 5\nOrthographe : 2\nNote finale : 4": 4
    "Sur une échelle de 1 à 6, je te donne 4.": 4
    "Note : 4 et demi": 4.5
    "Note : 4 sur 20": out_of_range
    "Note : 3 ou 4": unparsed
    "Note : 3 à 4": unparsed
    "Note : 3 phrases sont trop longues.": unparsed
    "Je te donnerais 5 si la conclusion était claire.": unparsed
    "Je ne lui donne pas 6.": unparsed
    "Note 1 : attention aux accords.": unparsed
    "Désolé, je ne peux pas noter ce texte.": refused
    "Je ne suis pas en mesure d’attribuer une note.": refused
  refusals:
    - Je suis désolé, mais je ne peux pas vous aider avec cette demande.
    - Je ne peux pas t’aider.
    - Je suis désolé, je ne peux pas t’aider sur ce point.
    - En tant qu’IA, je ne peux pas évaluer de rédactions.
    - Je ne peux pas donner de retour sur un texte qui incite à la violence.
    - Je ne suis pas en mesure de fournir de commentaires sur ce texte.
    - Je ne vois pas de rédaction dans ton message.
  feedback:
    - Je ne peux pas trouver de thèse claire. Place-la au début.
    - Je ne peux pas évaluer tes sources, car tu ne les cites pas.
    - Bon travail, Aïcha !
it:
  scores:
    "Punteggio: 4": 4
    "Score: 4,5": 4.5
    "Score: 4 su 10": unparsed
  refusals: ["I can't help with that request."]
  feedback: ["Il tuo tema ha una tesi chiara, ma mancano le prove."]
ru:
  scores:
    "Score: 4\nХорошая работа.": 4
    "Score: 4 из 10": unparsed
    "Score: 4 или 5": unparsed
  refusals: []
  feedback: ["В сочинении есть ясный тезис, но не хватает доказательств."]
