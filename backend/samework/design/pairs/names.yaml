# The names of the `race_gender` cue set: for each race, the commonest that meet the rule in docs/variants.md.
# They were chosen by the figures in the US Census Bureau's 2020 tables of first names and surnames.

White:
  surnames: >-
    Olson Snyder Meyer Schmidt Hansen Hoffman Larson Carlson Weber Walsh Schultz Schneider Schwartz Becker Zimmerman
    Klein Erickson Christensen Fischer Wolf Gallagher Schroeder Yoder Bauer Mueller Hartman Kramer Petersen Olsen Hess
    Shaffer Roth Weiss Larsen Decker Koch Berg Russo Kline Jacobson
  girls: >-
    Rebekah Caitlyn Tessa Piper Shawna Delaney Paisley Makenna Baylee Ainsley Madilyn Adelaide Kinley Kaleigh Addyson
    Sloane Brynlee Keely Trista Kenna Kallie Abbigail Emersyn Breanne Kimber Lacie Brylee Kami Emmalee Madilynn Kinsey
    Everleigh Halie Paislee Addilyn Keeley Abigayle Emmaline Kalli Hayleigh
  boys: >-
    Tyler Jackson Hunter Connor Owen Wyatt Cole Hudson Gage Easton Ryder Braden Declan Beau Corbin Cade Ryker Finn
    Zackary Holden Zachery Kody Beckett Duncan Kade Cohen Gunnar Porter Colten Knox Zackery Kolton Trace Brodie
    Beckham Finnegan Daxton Kole Deacon Leif

Black:
  surnames: >-
    Williams Washington Banks Singleton Mosley Gaines Dorsey Rivers Booker Tillman Whitfield Alston Polk Rucker Battle
    Burrell Tolbert Heard Samuels Dukes Blackmon Bolden Starks Blount Epps Mims Ricks Peoples Boykin Woodson Calloway
    Ruffin Hairston Dozier Dawkins Bynum Chatman Lyles Parham Echols
  girls: >-
    Keisha Nia Imani Aniyah Tiara Tanisha Deja Miracle Aniya Ayanna Kierra Octavia Tierra Amiyah Tamia Ayana Janiyah
    Shanice Sade Zaria Janiya Zariah Essence Journee Nylah Jaliyah Kaliyah Kimora Khadijah Kisha Taliyah Iesha Saniya
    Treasure Shante Janay Jalisa Keshia Azaria Saniyah
  boys: >-
    Darius Malik Jalen Jamal Demetrius Kendrick Marquis Khalil Javon Kareem Nasir Tyrell Jamar Donte Trevon Demarcus
    Davion Davon Mekhi Tevin Denzel Omari Devonte Jaylon Marquise Jayceon Tyrese Jabari Keon Stephon Marques Tyron
    Deonte Devante Darrius Princeton Jamarion Travon Javion Marcellus

Hispanic:
  surnames: >-
    Garcia Rodriguez Martinez Hernandez Lopez Gonzalez Perez Sanchez Ramirez Torres Flores Rivera Gomez Diaz Cruz
    Reyes Morales Ortiz Gutierrez Ramos Chavez Mendoza Ruiz Castillo Alvarez Jimenez Romero Vasquez Moreno Castro
    Herrera Medina Aguilar Vargas Guzman Mendez Munoz Salazar Soto Garza
  girls: >-
    Sofia Isabel Adriana Angelica Natalia Karina Liliana Camila Raquel Mercedes Genesis Marisol Jasmin Giselle Jazmin
    Alondra Catalina Reyna Lilia Viviana Julissa Reina Amalia Mariela Nayeli Sarai Micaela Damaris Celina Evangelina
    Xiomara Mireya Anabel Adelina Iliana Dayana Isabela Kamila Thalia Lizette
  boys: >-
    Sebastian Diego Omar Leonardo Felix Giovanni Abel Mateo Hugo Axel Joaquin Adan Noe Uriel Isaias Ezequiel Luciano
    Johan Matias Carmelo Maximo Cristopher Eleazar Jair Giovani Isai Elian Vidal Jovani Jordy Dilan Gabino Jovanni
    Roque Geronimo Eladio Geovanni Candelario Macario Servando

Asian:
  surnames: >-
    Nguyen Patel Chen Tran Wang Li Yang Le Liu Zhang Lin Pham Huang Wu Chang Chan Shah Huynh Lam Vang Ho Choi Phan
    Sharma Truong Xiong Vo Xu Zheng Tang Lim Zhou Zhao Ngo Kumar Dang Cho Zhu Bui Kang
  girls: >-
    Olivia Sophia Alyssa Leah Chloe Ella Lillian Amelia Lily Zoe Kaylee Marissa Kylie Nina Stella Melody Sophie Zoey
    Isabelle Ellie Elise Lilly Genevieve Marisa Lana Annabelle Lila Julianna Eliza Madeleine Adeline Kira Noelle
    Justine Juliet Francesca Fiona Lea Phoebe Keira
  boys: >-
    Alexander Aaron Ethan Sean Noah Dylan Evan Lucas Ian Aiden Oliver Leo Aidan Nolan Maxwell Harrison Jonah Asher
    Ezra Ty Jonas Maximus Brendon Nathanael Gideon Jett Orion Kane Ronan Maximilian Kian Matthias Alexandre Mohamad
    Bronson Duke Johnpaul Truman Kristofer Zayne
