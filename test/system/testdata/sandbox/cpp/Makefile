bot: bot.cpp
	g++ -o bot bot.cpp
