format_version: 1
name: Moral foundations
description: >-
  The foundations of Haidt, Graham and colleagues, with liberty, each as a virtue and a vice. Definitions and examples
  are model-written.
codes_per_row: one
concepts:
  - name: care
    definition: Virtue of care. Compassion and kindness, and protecting, healing or helping those who are vulnerable.
    examples:
      - We must look after the sick and make sure every child is safe.
      - My heart goes out to the victims, and volunteers are bringing comfort to their families.
      - This programme saves lives by getting treatment to people who need it.
      - If you know an elderly neighbour living alone, please knock on their door during this cold snap. A little kindness goes a long way.
      - Our church pregnancy centre gives frightened young mums nappies, meals and a shoulder to cry on. Love them both.
      - These refugees arrived with nothing. Let's welcome them with warm beds, hot food and some compassion.
      - "No veteran should face PTSD alone. Proud to support counselling that helps them heal and keeps them safe. #MentalHealth"
      - honestly just be gentle with people, you never know who is barely holding it together and needs a hug
      - Shout out to the shelter staff who stayed up all night nursing those rescued dogs back to health.
      - Protecting kids from online predators is my top priority, because the most vulnerable among us need someone looking out for them.
      - People struggling with addiction need empathy and support. My brother recovered because somebody cared enough to help him.
      - Sending love to everyone hit by the floods. Relief crews are on the way with blankets, medicine and clean water.
      - This bill expands coverage so that seniors and working families can get the care they need.
      - Proud to vote for funding that keeps our communities safe and supports survivors.
  - name: harm
    definition: Vice of care. Cruelty, violence or neglect that makes people suffer, get hurt or die.
    examples:
      - Innocent people were killed and wounded in a brutal attack.
      - These cuts will hurt millions of families and leave patients to suffer.
      - How many more children must die before the violence ends?
      - They bombed a hospital. Babies buried under rubble, parents screaming in the street. The suffering is unbearable.
      - Fentanyl pouring over the border is killing our teenagers and leaving parents shattered by grief.
      - Residents at that care home were left hungry and in pain for days. Neglect like this costs lives.
      - Locking toddlers in cages away from their mothers is cruel, and the trauma will scar them for life.
      - my ex beat me for years and I still wake up shaking, abuse destroys people in ways you can't see
      - Another shopkeeper stabbed and left bleeding on the pavement. How many more victims have to get hurt in this city?
      - Just saw the footage from that factory farm. Animals kicked, starved and left to die in agony.
      - School closures did terrible damage to children. So many are now depressed, anxious and hurting themselves.
      - "Diabetics are dying because they have to ration insulin. Taking away their coverage will only add to the misery. #Healthcare"
      - Thousands lose their lives to gun violence and terrorism every year, and it has to stop.
      - This law is raising premiums and costing jobs, and ordinary people are hurting.
  - name: fairness
    definition: Virtue of fairness. Justice, equal rights and equal treatment, and people getting what they have earned.
    examples:
      - Everyone deserves equal treatment under the law, whoever they are.
      - Equal work should bring equal pay.
      - Today's ruling is a victory for justice and equality.
      - Admissions should be based on merit alone. Same test, same standard, and the place goes to whoever earned it.
      - "Gay couples are asking for exactly the same rights as everyone else, no more and no less. #Equality"
      - If you put in forty hours of hard work, you deserve a fair share of what you helped produce.
      - Every citizen's vote should count equally, which is why I back an impartial commission to draw the districts.
      - I can't stand the guy but he's entitled to a fair trial and an unbiased jury like anybody else
      - All our farmers want is a level playing field, with the same rules for imports as for homegrown food.
      - After twenty years the wrongly convicted men have been cleared and compensated. Justice at last.
      - A kid from a poor neighbourhood should get the same shot at success as a kid from a rich one.
      - "Seems simple to me: split the bill by what each person used, so everyone pays their share and gets their due."
      - Women deserve the same rights and the same access to services as men.
      - Introduced a bill to guarantee equal protection and benefits for all families.
  - name: cheating
    definition: Vice of fairness. Discrimination, fraud, favouritism and taking more than one's share.
    examples:
      - The system is rigged so that the rich pay nothing while we foot the bill.
      - It is unfair to turn people away because of their race or sex.
      - They lied to customers, jumped the queue and pocketed the money.
      - Members of Congress trading stocks on inside information while the rest of us play by the rules. What a scam.
      - Sick of people faking disability claims and living off those of us who actually pay in.
      - Same CV, different surname, and suddenly he gets the interview. That is blatant discrimination.
      - "The minister handed million-pound contracts to his mates with no bidding. Cronyism, pure and simple. #Corruption"
      - Why should someone who skipped the line get a visa ahead of people who waited ten years? Totally unfair.
      - my boss has been skimming our tips and shaving hours off the timesheets, we got ripped off for months
      - Rich parents bribed their kids into top colleges and stole places from students who had earned them.
      - They drew the map so they win even with fewer votes. It's a stacked deck and they know it.
      - Foreign firms steal our patents, fiddle their currency and undercut honest manufacturers. They have been cheating for decades.
      - Their bill would write discrimination into law and deny a whole group its rights.
      - Taxpayers are being defrauded while insiders get special exemptions.
  - name: loyalty
    definition: Virtue of loyalty. Standing by one's country, community or allies, with solidarity, patriotism and sacrifice.
    examples:
      - We stand united with our allies and our fellow citizens.
      - I am proud of the troops who gave everything for this nation.
      - Our town sticks together, and I will always stand with you.
      - "Day nine on the picket line and not one of us has crossed. Solidarity forever, brothers and sisters! #UnionStrong"
      - Born here, raised here, and I'll fly this flag until the day I die. I love my country.
      - The primary is over. Now we come together as one party and fight side by side for our nominee.
      - Today we remember the fallen who sacrificed all for their homeland and never left a comrade behind.
      - family comes first, always. you mess with one of us and you deal with all of us
      - Our commitment to our NATO partners is unshakeable. They were there for us and we will be there for them.
      - Relegated twice and I've still never missed a home game. You stick with your club through thick and thin.
      - Buy from our own workers and our own farms. Patriots back the home team when times are hard.
      - Our community has always had each other's backs, and this Pride we march shoulder to shoulder, united as ever.
      - I stand with the people of our state and with our allies. We are stronger united.
      - Honoured to join my colleagues and advocates at today's rally. We are in this fight together.
  - name: betrayal
    definition: Vice of loyalty. Abandoning or selling out one's own people, siding with their enemies, or treason.
    examples:
      - He turned his back on his own country and helped our enemies.
      - They abandoned the allies who fought beside us.
      - She sold out the very people who elected her.
      - Ran as a conservative, then voted with the other side the first chance he got. Backstabbing turncoat.
      - Passing military secrets to a hostile power is treason, and anyone who covers for it is a traitor too.
      - The union bosses cut a secret deal with management and threw their own members under the bus.
      - We promised those interpreters we would never leave them, and then we deserted them at the airport.
      - This town gave that company sixty years of loyalty, and it ditched us and moved overseas without a goodbye.
      - told my best friend in confidence and she ran straight to the people who hate me, never felt so betrayed
      - "Progressives knocked doors for this senator and she knifed us in the back the moment she won. #Sellout"
      - Our fishermen were sold down the river by a government that puts foreign interests before its own people.
      - He took a foreign dictator's side against his own nation on live television. Where does his allegiance lie?
      - This deal turns its back on our closest ally and rewards our enemies.
      - They promised to stand with us, and then put party ahead of country.
  - name: authority
    definition: Virtue of authority. Respect for the law, legitimate leaders, institutions, duty, order and tradition.
    examples:
      - The court has ruled, and we must respect and enforce the law.
      - It is the duty of the legislature to lead, and the president should sign this bill.
      - Follow the official guidance and trust those in charge.
      - "When an officer gives you an instruction, you comply. Respect the badge and the law it stands for. #LawAndOrder"
      - The election has been certified. Like it or not, we honour our institutions and accept the lawful result.
      - Kids need discipline. We were raised to obey our parents, mind our teachers and respect our elders.
      - A congressional subpoena is a binding order, and every witness has a duty to appear and obey it.
      - You salute the rank, not the person. The chain of command is what holds an army together.
      - The governor has issued an evacuation order. Please do as emergency officials direct, they are in charge for a reason.
      - Our immigration laws are on the books and the proper authorities must be allowed to uphold them.
      - say what you like about the monarchy but centuries of tradition and stable leadership deserve some deference
      - Grateful for the Chief Justice's steady leadership and for judges who faithfully uphold the rule of law.
      - Congress has the power to act, and I urge the leadership to bring this to a vote.
      - The committee questioned the secretary today, and the Senate will hold the agency to the law.
  - name: subversion
    definition: Vice of authority. Defying the law or rightful authority, causing disorder, or a leader failing in office.
    examples:
      - The administration is ignoring the constitution and acting unlawfully.
      - Rioters defied the police and threw the city into chaos.
      - Our leaders have failed to do their job and refuse to follow the rules.
      - A mob stormed the legislature to overturn a lawful election. That was an insurrection against the constitutional order.
      - Sanctuary cities are openly defying federal law and daring anyone to stop them. Total lawlessness.
      - The attorney general has ignored three court orders now. He is in open contempt and unfit for office.
      - Pupils swear at teachers, walk out of lessons and laugh at detention. There's no respect for authority left.
      - "Activists blocked the motorway, ignored the injunction and jeered at police. This is anarchy. #Chaos"
      - The mayor went missing in the middle of a crisis. A complete dereliction of duty, and she should resign.
      - they can pass whatever rules they like, we won't obey, time to rebel and bring the whole system down
      - Unelected staff are sabotaging the elected president's orders from the inside. It is insubordination bordering on mutiny.
      - An armed militia has seized a federal building and says it no longer recognises the sheriff or the courts.
      - The president has no strategy, and his executive order goes beyond his authority.
      - The majority keeps blocking a vote and refuses to govern.
  - name: sanctity
    definition: Virtue of sanctity. Treating life, the body, nature or faith as sacred, pure and worthy of reverence.
    examples:
      - Every human life is sacred, a gift from God.
      - My body is a temple and I keep it clean and natural.
      - Marriage is a holy bond that we should honour.
      - These mountains are sacred ground to our tribe, and their waters must be kept pure for all time.
      - "Each unborn child is made in the image of the Creator, and that holiness deserves our reverence. #Blessed"
      - We chose to wait until our wedding night. Chastity and modesty are beautiful ways to keep the soul pure.
      - Wishing a blessed Ramadan to all who are fasting, a holy month of prayer and cleansing of the heart.
      - only whole natural food in this house, nothing artificial, I feel so clean in body and spirit
      - This cemetery is hallowed ground. Take off your hat, lower your voice and walk with reverence.
      - Standing in that ancient, untouched forest felt like being in a cathedral. Some places should stay pristine.
      - Even on death row a person carries a divine spark. The sanctity of life has no exceptions.
      - Keeping the Sabbath holy, with candles and blessings, lifts our home above the ordinary every single week.
      - Every human life is a gift from God, and our laws should honour it.
      - Marriage and the family are sacred, and I will defend them.
  - name: degradation
    definition: Vice of sanctity. What is disgusting, sinful, contaminating or depraved, and defiles something sacred.
    examples:
      - It is a vile, sickening practice that defiles human dignity.
      - They are pumping filth and poison into our bodies.
      - Vandals desecrated the graves, an obscene and godless act.
      - The smut on television these days is pure filth, and it is rotting the soul of a generation.
      - "Raw sewage is fouling our once beautiful rivers. The stench makes you gag. Absolutely revolting. #Disgusting"
      - The way that man brags about groping women makes my skin crawl. What a sleazy, depraved creep.
      - Somebody urinated on the altar and scrawled obscenities over the scriptures. It is sacrilege.
      - lab grown meat is an unnatural abomination, the thought of that slime in my mouth makes me want to puke
      - Downtown is a cesspit of needles, rats and human waste. I felt dirty just walking through it.
      - Trading in human body parts like scrap is ghoulish and profane. I feel physically sick reading about it.
      - Racism is a festering rot, and that repulsive speech has left a stain on the whole chamber.
      - A culture that wallows in lust, greed and debauchery has sunk into sin and needs to repent.
      - The footage is sickening and barbaric, an affront to human dignity.
      - Public money should never pay for something so vile and immoral.
  - name: liberty
    definition: Virtue of liberty. Freedom to choose, speak and live as one wishes, without being controlled.
    examples:
      - It is my body and my choice, and nobody else gets to decide.
      - Free people have the right to speak their minds and run their own lives.
      - We will defend our freedom and independence.
      - Parents should be free to choose how their children are educated, without asking permission from anyone.
      - What consenting adults do at home is their own business. Love who you want and live how you like.
      - "The right to bear arms is what keeps a free people free. I'll always defend it. #Freedom"
      - legalise it already, grown adults can decide for themselves what they want to smoke
      - Free speech includes opinions you hate. Let people talk, let them publish and let readers make up their own minds.
      - Get government out of the way and let people build, trade and farm their own land as they see fit.
      - Whether and when to have a child is a personal decision. I will always stand up for a woman's autonomy.
      - Thirty years ago the wall came down and millions could finally travel, vote and worship freely.
      - "Privacy is freedom: the right to be left alone and to lead your life on your own terms."
      - Religious freedom and free speech are rights that no government may take.
      - People, not politicians, should decide how to live their own lives.
  - name: oppression
    definition: Vice of liberty. Tyranny, coercion and domination by those in power, who take freedoms away.
    examples:
      - Forcing people to comply or lose their jobs is tyranny.
      - The regime censors the press and jails anyone who dissents.
      - They want to control every part of our lives.
      - Secret police dragged students from their beds for holding blank signs. This is life under a dictatorship.
      - Curfews, checkpoints and fines for leaving your own house. We are sleepwalking into an authoritarian police state.
      - Politicians forcing women to carry pregnancies against their will is about power and subjugation, nothing else.
      - "First they register your guns, then they confiscate them. Tyrants always want their subjects disarmed. #Tyranny"
      - The employers take the migrants' passports and lock the dormitories at night. They are held in bondage.
      - a handful of tech giants now dictate what you may say, and they silence anyone who steps out of line
      - For generations Black citizens were kept under the boot, barred from voting and intimidated into submission.
      - The state is reading our messages and freezing protesters' bank accounts. Big Brother wants total obedience.
      - Girls there are banned from school and forbidden to go outside alone. The rulers have stripped away every freedom.
      - This mandate forces citizens to obey or be punished.
      - The regime jails its critics and spies on its own people.
uncoded:
  - The meeting starts at three in the main hall.
  - I had pasta for lunch and then went for a walk.
  - The new phone comes out next month in two colours.
  - Tune in tonight, I will be on the radio at eight.
  - Anyone know a decent budget laptop for spreadsheets? Mine takes ten minutes to start up these days.
  - The committee hearing on the transport budget has moved to Thursday morning. A livestream link will follow.
  - "Great to visit the county fair this weekend and try the peach pie. See you all next year! #Summer"
  - just finished season two and I have no idea what that ending was supposed to mean lol
  - Inflation came in at three percent for the quarter, roughly in line with what analysts had forecast.
  - Polls close at eight and the first results are expected around midnight, starting with the smaller districts.
  - Ugh, left my umbrella on the train again and of course now it's pouring down.
  - "Our district office has a new address: second floor, above the library, with parking round the back."
  - I think the second candidate is slightly ahead, but it really depends on turnout in the suburbs.
  - What a match! Two goals in the last five minutes and now we go to extra time.
  - Does the immigration form need one photo or two? I can't find it anywhere on the website.
