<?xml version='1.0' encoding='utf-8'?>
<clusterwidgets-twostep version="1">
  <settings distance="loglikelihood" missing="drop" shuffle="true" criterion="bic" max_k="15" seed="0" branches="8" levels="3" threshold="0.0" outliers="0.0" />
  <variables>
    <continuous name="age" shift="42.263703703703705" divisor="16.23814113540074" />
    <categorical name="smoker">
      <level value="no" />
      <level value="yes" />
    </categorical>
    <categorical name="ward">
      <level value="bone" />
      <level value="heart" />
      <level value="lung" />
    </categorical>
    <categorical name="blood">
      <level value="A" />
      <level value="AB" />
      <level value="B" />
      <level value="O" />
    </categorical>
    <categorical name="pain">
      <level value="high" />
      <level value="low" />
      <level value="medium" />
    </categorical>
    <categorical name="diet">
      <level value="fish" />
      <level value="mixed" />
      <level value="vegan" />
    </categorical>
    <categorical name="admitted">
      <level value="1/1/2013 0:00" />
      <level value="1/2/2013 0:00" />
      <level value="1/3/2013 0:00" />
      <level value="1/4/2013 0:00" />
      <level value="1/5/2013 0:00" />
      <level value="2/1/2013 0:00" />
      <level value="2/2/2013 0:00" />
      <level value="2/3/2013 0:00" />
      <level value="2/4/2013 0:00" />
      <level value="2/5/2013 0:00" />
      <level value="3/1/2013 0:00" />
      <level value="3/2/2013 0:00" />
      <level value="3/3/2013 0:00" />
      <level value="3/4/2013 0:00" />
    </categorical>
    <dimension variance="1.0" range="3.458523948752095" />
  </variables>
  <tree threshold="0.0">
    <leaf count="1" means="[1.2979500621747835]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.4636094179821755]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.9966475576703572]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-1.2109578023579868]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.1569240678257393]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]" />
    <leaf count="1" means="[-0.43931775467522755]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.5958992606118578]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.8956507756911293]" squares="[0.0]" tallies="[0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.6488609877473065]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.5553686894145224]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-1.0348292679307969]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.8982737725130829]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-1.66174831704576]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.40544688266999884]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.07859866998654443]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]" />
    <leaf count="1" means="[1.3145775811591685]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.606208778555537]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0]" />
    <leaf count="1" means="[-0.8974982778005053]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.7997403266796898]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]" />
    <leaf count="1" means="[0.7406202591796539]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.49535865199297]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.54243617464889]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.4961341467055475]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.4196110655085489]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]" />
    <leaf count="1" means="[-1.145679394493364]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.9436858305349082]" squares="[0.0]" tallies="[0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.81436068287858]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.5743450693358034]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]" />
    <leaf count="1" means="[-1.666059155300971]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.034373094570457]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.747234772904581]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.119699889753159]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.9185962957162201]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]" />
    <leaf count="1" means="[-0.9184366350401012]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.9463088273568621]" squares="[0.0]" tallies="[0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.7250647475920676]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-1.3205762608476366]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.0854873195965296]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.24040336089906553]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.8260615295712953]" squares="[0.0]" tallies="[0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]" />
    <leaf count="1" means="[-0.9436858305349082]" squares="[0.0]" tallies="[0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.7430835953254887]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.58985539545621]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]" />
    <leaf count="1" means="[-0.47380446071691523]" squares="[0.0]" tallies="[0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.952923341081789]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.9099746192057983]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0]" />
    <leaf count="1" means="[-0.42453773780021886]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.2326716543101606]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-1.8686685532958853]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[1.469767758346762]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0]" />
    <leaf count="1" means="[-0.6326896421232616]" squares="[0.0]" tallies="[1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]" />
    <leaf count="1" means="[0.5546383801691248]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]" />
    <leaf count="1" means="[-0.5612528938940516]" squares="[0.0]" tallies="[1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]" />
    <leaf count="1" means="[0.7400044251431953]" squares="[0.0]" tallies="[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0]" />
  </tree>
  <hierarchy>
    <merge left="8" right="22" distance="0.0058144353546491735" />
    <merge left="0" right="9" distance="0.016430366643337913" />
    <merge left="3" right="28" distance="0.05048331128428875" />
    <merge left="45" right="49" distance="0.07542475949041612" />
    <merge left="1" right="19" distance="0.12281774548471523" />
    <merge left="55" right="53" distance="0.14795495518860766" />
    <merge left="5" right="13" distance="1.386581128990652" />
    <merge left="26" right="35" distance="1.3882858178675987" />
    <merge left="18" right="32" distance="1.3898198247076623" />
    <merge left="10" right="17" distance="1.390998230770559" />
    <merge left="38" right="46" distance="1.3947350056324541" />
    <merge left="29" right="47" distance="1.3960769350300848" />
    <merge left="15" right="21" distance="1.399190728989653" />
    <merge left="11" right="51" distance="1.415388318170508" />
    <merge left="6" right="37" distance="1.4444916788276487" />
    <merge left="27" right="42" distance="1.6156706927327424" />
    <merge left="48" right="50" distance="1.7097616612467408" />
    <merge left="16" right="61" distance="1.9184162224002406" />
    <merge left="64" right="44" distance="2.032016052495541" />
    <merge left="4" right="62" distance="2.4619901166825495" />
    <merge left="7" right="33" distance="2.7727185126632072" />
    <merge left="20" right="52" distance="2.773673646275734" />
    <merge left="58" right="69" distance="2.7755937705405893" />
    <merge left="39" right="40" distance="2.7760416231545686" />
    <merge left="24" right="36" distance="2.7802068588737714" />
    <merge left="63" right="70" distance="2.8315177810383134" />
    <merge left="54" right="57" distance="2.948794209144238" />
    <merge left="75" right="31" distance="3.010645535279817" />
    <merge left="12" right="43" distance="3.0747672008100535" />
    <merge left="56" right="60" distance="3.222030055028684" />
    <merge left="2" right="68" distance="3.248027323037663" />
    <merge left="25" right="34" distance="3.4107621341445764" />
    <merge left="14" right="23" distance="4.219087132169345" />
    <merge left="74" right="30" distance="4.350821323031047" />
    <merge left="59" right="65" distance="4.486050100825077" />
    <merge left="83" right="71" distance="4.839190677786109" />
    <merge left="76" right="80" distance="5.584350379997779" />
    <merge left="86" right="72" distance="5.671180950180612" />
    <merge left="67" right="41" distance="5.728858508366323" />
    <merge left="82" right="77" distance="6.967846092308644" />
    <merge left="88" right="66" distance="7.334451298044982" />
    <merge left="78" right="85" distance="8.882019934907612" />
    <merge left="73" right="92" distance="9.149021327244624" />
    <merge left="89" right="93" distance="10.730467736287922" />
    <merge left="91" right="81" distance="11.186518620392667" />
    <merge left="94" right="84" distance="11.483368112975562" />
    <merge left="87" right="79" distance="14.9413619605713" />
    <merge left="90" right="96" distance="15.074511367424849" />
    <merge left="97" right="100" distance="18.190569037292583" />
    <merge left="102" right="95" distance="24.396846003500407" />
    <merge left="99" right="101" distance="26.08178490955867" />
    <merge left="104" right="98" distance="49.33884457278716" />
    <merge left="105" right="103" distance="114.09157037424482" />
  </hierarchy>
  <clusters>
    <cluster number="1" node="105" count="32" means="[0.6009798914126422]" squares="[17.91235687733187]" tallies="[32, 0, 10, 19, 3, 21, 2, 3, 6, 11, 20, 1, 7, 25, 0, 4, 1, 1, 1, 2, 7, 3, 2, 0, 3, 2, 2, 3, 1]" />
    <cluster number="2" node="103" count="22" means="[-0.8741525693274799]" squares="[6.718844848272533]" tallies="[4, 18, 2, 3, 17, 3, 1, 15, 3, 0, 2, 20, 1, 4, 17, 2, 2, 2, 2, 3, 2, 1, 3, 2, 0, 2, 1, 0, 0]" />
  </clusters>
</clusterwidgets-twostep>