# Training data for the demo bot, a travel and daily-life assistant.
# Cities have roles only in book_ticket; groups mark orders of two drinks.
# This data is model-written and model-labelled.
version: "3.1"

nlu:
  - intent: greet
    examples: |
      - 你好呀
      - 您好，打扰一下
      - 嗨，在不在
      - 哈喽哈喽
      - 早啊
      - 早安
      - 中午好
      - 下午好啊
      - 晚上好
      - 有人吗
      - 在吗在吗
      - 嘿，我又来了
      - hi
      - hello，你好
      - 好久不见
      - 小助手你好
      - 喂，听得到吗
      - 你好

  - intent: goodbye
    examples: |
      - 再见啦
      - 拜拜咯
      - 拜了个拜
      - 回见
      - 下回再聊吧
      - 先聊到这儿
      - 我先撤了
      - 不聊了，忙去了
      - 晚安
      - 睡了睡了，晚安
      - 就这样，挂了啊
      - 我下线了
      - bye bye
      - 88
      - 走啦，有事再找你
      - 没别的事了，拜拜
      - 咱们下次见
      - 再见

  - intent: thanks
    examples: |
      - 谢谢
      - 谢谢你啊
      - 多谢多谢
      - 谢啦
      - 太感谢了
      - 非常感谢你的帮助
      - 辛苦了
      - 辛苦你啦
      - 麻烦你了，谢谢
      - 帮大忙了
      - 多亏有你
      - 感恩
      - thanks
      - 3Q
      - 有劳了
      - 真是谢谢你提醒

  - intent: affirm
    examples: |
      - 是的
      - 对
      - 对对对
      - 没错
      - 嗯嗯
      - 好的
      - 好呀
      - 行
      - 行吧，就这样
      - 可以
      - 没问题
      - 确认
      - 我确定
      - 就是这个
      - 当然要
      - ok
      - 妥了，就它吧
      - 是这个意思

  - intent: deny
    examples: |
      - 不是
      - 不对
      - 不对不对
      - 不要
      - 不用了
      - 不了，谢谢
      - 不行
      - 算了吧
      - 还是别了
      - 不需要
      - 你搞错了
      - 不是这个
      - 我不是这个意思
      - 先不要了
      - no
      - 我不同意
      - 没有
      - 这样不太好

  - intent: ask_weather
    examples: |
      - [北京](city)[今天](date)天气好不好
      - [明天](date)[杭州](city)有雨没
      - [上海](city)这会儿多少度
      - [后天](date)[西安](city)会不会下雪
      - 帮我瞅瞅[成都](city)的天气
      - [广州](city)[周末](date)热不热啊
      - [今天](date)出门用不用带伞
      - [魔都]{"entity": "city", "value": "上海"}[下周一](date)什么天气
      - [帝都]{"entity": "city", "value": "北京"}[今天](date)有雾霾吗
      - [羊城]{"entity": "city", "value": "广州"}[明天](date)还下雨吗
      - [哈尔滨](city)现在零下几度
      - [这周六](date)[南京](city)是晴天吗
      - 查下[深圳](city)[未来三天](date)的天气预报
      - [厦门](city)[后天](date)有台风吗
      - 外面冷不冷
      - 天气咋样
      - [明天](date)会降温吗
      - [重庆](city)[今天](date)最高气温多少
      - 我想知道[昆明](city)[下周](date)的天气
      - [大后天](date)[青岛](city)风大不大
      - [武汉](city)的雨什么时候停
      - [雄安新区](city)[明天](date)空气质量如何
      - [10月1号](date)[三亚](city)天气怎么样
      - [拉萨](city)紫外线强不强
      - [今晚](date)[长沙](city)会打雷吗
      - [明天](date)去[苏州](city)，那边冷吗
      - [天津](city)[周五](date)要穿羽绒服吗
      - [申城]{"entity": "city", "value": "上海"}[这几天](date)湿度大吗
      - [周日](date)有太阳吗，想晒被子
      - 麻烦报一下[郑州](city)天气
      - [大连](city)和[沈阳](city)[明天](date)哪边更冷
      - [呼和浩特](city)[今天](date)有沙尘暴没有
      - [首都]{"entity": "city", "value": "北京"}的天气怎么样
      - [贵阳](city)[明天](date)天气
      - [下周三](date)是阴天还是晴天
      - 看下天气预报
      - [石家庄](city)[后天](date)温差大吗
      - 请问[济南](city)[今天](date)的气温

  - intent: book_ticket
    examples: |
      - 帮我订[明天](date)[北京]{"entity": "city", "role": "departure"}到[上海]{"entity": "city", "role": "destination"}的[高铁](transport)
      - 买张[杭州]{"entity": "city", "role": "departure"}去[南京]{"entity": "city", "role": "destination"}的[火车](transport)票
      - [后天](date)从[深圳]{"entity": "city", "role": "departure"}飞[西安]{"entity": "city", "role": "destination"}，看看[机票]{"entity": "transport", "value": "飞机"}
      - 我想坐[高铁](transport)去[长沙]{"entity": "city", "role": "destination"}
      - [成都]{"entity": "city", "role": "departure"}到[重庆]{"entity": "city", "role": "destination"}的[动车]{"entity": "transport", "value": "高铁"}还有座吗
      - 订[周五](date)回[武汉]{"entity": "city", "role": "destination"}的票
      - 从[广州]{"entity": "city", "role": "departure"}出发去[昆明]{"entity": "city", "role": "destination"}，要[飞机](transport)
      - 给我抢一张[下周一](date)到[郑州]{"entity": "city", "role": "destination"}的[火车](transport)票
      - [今晚](date)有没有[上海]{"entity": "city", "role": "departure"}飞[北京]{"entity": "city", "role": "destination"}的[航班]{"entity": "transport", "value": "飞机"}
      - 我要买票
      - 帮忙订张[机票]{"entity": "transport", "value": "飞机"}
      - 去[厦门]{"entity": "city", "role": "destination"}，[明天](date)从[福州]{"entity": "city", "role": "departure"}走
      - [魔都]{"entity": "city", "role": "departure", "value": "上海"}到[帝都]{"entity": "city", "role": "destination", "value": "北京"}的[高铁](transport)多少钱一张
      - [10月1号](date)[天津]{"entity": "city", "role": "departure"}到[青岛]{"entity": "city", "role": "destination"}的票还有吗
      - 来两张去[苏州]{"entity": "city", "role": "destination"}的[大巴](transport)票
      - 我人在[南京]{"entity": "city", "role": "departure"}，想买票回[合肥]{"entity": "city", "role": "destination"}
      - [羊城]{"entity": "city", "role": "departure", "value": "广州"}去[深圳]{"entity": "city", "role": "destination"}的[动车]{"entity": "transport", "value": "高铁"}帮我订一下
      - 订一张到[三亚]{"entity": "city", "role": "destination"}的[机票]{"entity": "transport", "value": "飞机"}，[哈尔滨]{"entity": "city", "role": "departure"}起飞
      - [下周三](date)出差去[济南]{"entity": "city", "role": "destination"}，订个[高铁](transport)
      - 查查[西安]{"entity": "city", "role": "departure"}到[兰州]{"entity": "city", "role": "destination"}的[火车](transport)余票
      - [北京]{"entity": "city", "role": "departure"}到[雄安新区]{"entity": "city", "role": "destination"}的[高铁](transport)票来一张
      - [周末](date)想去[大理]{"entity": "city", "role": "destination"}，有便宜[机票]{"entity": "transport", "value": "飞机"}吗
      - 从[长沙]{"entity": "city", "role": "departure"}出发的[航班]{"entity": "transport", "value": "飞机"}有哪些
      - [重庆]{"entity": "city", "role": "departure"}飞[拉萨]{"entity": "city", "role": "destination"}，[大后天](date)的
      - 要一张[今天](date)从[宁波]{"entity": "city", "role": "departure"}开往[杭州]{"entity": "city", "role": "destination"}的[长途汽车]{"entity": "transport", "value": "大巴"}票
      - 出发地[沈阳]{"entity": "city", "role": "departure"}，目的地[大连]{"entity": "city", "role": "destination"}，订票
      - 目的地是[成都]{"entity": "city", "role": "destination"}，出发地是[贵阳]{"entity": "city", "role": "departure"}，坐[高铁](transport)
      - 帮我妈买张[太原]{"entity": "city", "role": "departure"}到[石家庄]{"entity": "city", "role": "destination"}的[火车](transport)票
      - [明天](date)的[高铁](transport)票还能买到吗
      - 想订[3月8号](date)飞[申城]{"entity": "city", "role": "destination", "value": "上海"}的[航班]{"entity": "transport", "value": "飞机"}
      - [武汉]{"entity": "city", "role": "departure"}至[广州]{"entity": "city", "role": "destination"}[高铁](transport)二等座一张
      - 我得赶去[首都]{"entity": "city", "role": "destination", "value": "北京"}，[今天](date)还有票没
      - 坐[轮船](transport)从[大连]{"entity": "city", "role": "departure"}到[烟台]{"entity": "city", "role": "destination"}，帮我买票
      - [这周六](date)从[昆明]{"entity": "city", "role": "departure"}去[丽江]{"entity": "city", "role": "destination"}，[火车](transport)就行
      - 到[天津]{"entity": "city", "role": "destination"}的票，从[济南]{"entity": "city", "role": "departure"}上车
      - [上海]{"entity": "city", "role": "departure"}[成都]{"entity": "city", "role": "destination"}[机票]{"entity": "transport", "value": "飞机"}
      - 预订[下个月5号](date)[深圳]{"entity": "city", "role": "departure"}到[海口]{"entity": "city", "role": "destination"}的[飞机](transport)票
      - 买[周日](date)从[苏州]{"entity": "city", "role": "departure"}回[南京]{"entity": "city", "role": "destination"}的[动车]{"entity": "transport", "value": "高铁"}票
      - 有没有去[珠海]{"entity": "city", "role": "destination"}的[大巴](transport)，我从[广州]{"entity": "city", "role": "departure"}走
      - [郑州]{"entity": "city", "role": "departure"}出发，[后天](date)，帮我看看车票
      - 给我订去[西安]{"entity": "city", "role": "destination"}的卧铺
      - [厦门]{"entity": "city", "role": "departure"}往[武汉]{"entity": "city", "role": "destination"}的[飞机](transport)还有位子吗

  - intent: book_hotel
    examples: |
      - 帮我订个[杭州](city)的酒店
      - [明天](date)在[上海](city)住一晚，要[大床房](room_type)
      - [北京](city)还有[标间]{"entity": "room_type", "value": "标准间"}吗
      - 订一间[周五](date)的[双床房](room_type)
      - 我要订酒店
      - [成都](city)找个民宿，[后天](date)入住
      - [今晚](date)[南京](city)有没有空房
      - 想在[三亚](city)订个[海景房](room_type)
      - [下周一](date)到[深圳](city)出差，订间[单人间](room_type)
      - 带孩子去[珠海](city)，要个[亲子房](room_type)
      - [魔都]{"entity": "city", "value": "上海"}的[套房](room_type)一晚多少钱
      - 给我留一间[大床房](room_type)
      - [西安](city)钟楼附近的宾馆帮我订一下
      - [10月2号](date)入住，[厦门](city)，[双床房](room_type)
      - [广州](city)有啥便宜点的住处
      - 预订[重庆](city)的[标准间](room_type)两间
      - [周末](date)去[苏州](city)玩，住哪儿好
      - 找家[帝都]{"entity": "city", "value": "北京"}带早餐的酒店
      - [今天](date)还能订到房吗
      - [大理](city)的客栈[下周三](date)有房没
      - 来个[单人间](room_type)，[明晚](date)住
      - [武汉](city)订房，[家庭房](room_type)优先
      - 我们俩在[青岛](city)要一间[大床房](room_type)
      - [这周六](date)[长沙](city)的酒店帮我看看
      - 开间房，安静点的
      - [雄安新区](city)有能住的酒店吗
      - 麻烦订[后天](date)[天津](city)的[商务套房](room_type)
      - 想住[羊城]{"entity": "city", "value": "广州"}的五星级酒店
      - 要[双人间](room_type)，[昆明](city)市中心的
      - [5月1号](date)在[丽江](city)住两晚
      - 帮我在[哈尔滨](city)找个地方落脚过夜
      - [标间]{"entity": "room_type", "value": "标准间"}就行，[周日](date)入住[郑州](city)

  - intent: order_drink
    examples: |
      - 来杯[生椰拿铁](drink)
      - 我要一杯[大杯](size)的[杨枝甘露](drink)
      - [中杯](size)[美式](drink)，少冰
      - 想喝[珍珠奶茶](drink)了
      - 帮我点个[小杯](size)[卡布奇诺](drink)
      - [柠檬茶](drink)一杯，要[大杯](size)
      - 点杯喝的
      - 整一杯[冰美式](drink)提提神
      - [拿铁](drink)，[超大杯](size)，不加糖
      - 给我来份热的[红豆奶茶](drink)
      - 有[茉莉绿茶](drink)吗，来一杯
      - 下单[中杯](size)[摩卡](drink)
      - 渴死了，来个[大杯](size)[西瓜汁](drink)
      - [芋泥波波](drink)三分糖打包
      - 要一杯[焦糖玛奇朵](drink)，[中杯](size)就好
      - 我想点饮料外卖
      - [小杯](size)的[热可可](drink)谢谢
      - 帮同事带一杯[燕麦拿铁](drink)
      - [杨枝甘露](drink)去冰
      - 点一杯[大杯](size)[多肉葡萄](drink)
      - 老样子，[中杯](size)[生椰拿铁](drink)
      - 买杯[橙汁](drink)送过来
      - 一杯[大杯]{"entity": "size", "group": "1"}[拿铁]{"entity": "drink", "group": "1"}，一杯[小杯]{"entity": "size", "group": "2"}[美式]{"entity": "drink", "group": "2"}
      - 要[中杯]{"entity": "size", "group": "1"}[杨枝甘露]{"entity": "drink", "group": "1"}和[大杯]{"entity": "size", "group": "2"}[珍珠奶茶]{"entity": "drink", "group": "2"}
      - [生椰拿铁]{"entity": "drink", "group": "1"}和[柠檬茶]{"entity": "drink", "group": "2"}各来一杯
      - 我要[小杯]{"entity": "size", "group": "1"}[摩卡]{"entity": "drink", "group": "1"}，再加个[中杯]{"entity": "size", "group": "2"}[橙汁]{"entity": "drink", "group": "2"}
      - [美式]{"entity": "drink", "group": "1"}要[大杯]{"entity": "size", "group": "1"}，[卡布奇诺]{"entity": "drink", "group": "2"}要[中杯]{"entity": "size", "group": "2"}
      - 来个[超大杯]{"entity": "size", "group": "1"}[多肉葡萄]{"entity": "drink", "group": "1"}跟[小杯]{"entity": "size", "group": "2"}[乌龙茶]{"entity": "drink", "group": "2"}
      - 点两杯，[中杯]{"entity": "size", "group": "1"}[红豆奶茶]{"entity": "drink", "group": "1"}和[中杯]{"entity": "size", "group": "2"}[芋泥波波]{"entity": "drink", "group": "2"}
      - 我喝[冰美式]{"entity": "drink", "group": "1"}，朋友要[大杯]{"entity": "size", "group": "2"}[生椰拿铁]{"entity": "drink", "group": "2"}
      - [大杯]{"entity": "size", "group": "1"}[西瓜汁]{"entity": "drink", "group": "1"}一个，[热可可]{"entity": "drink", "group": "2"}一个
      - 帮我下单[小杯]{"entity": "size", "group": "1"}[燕麦拿铁]{"entity": "drink", "group": "1"}还有[大杯]{"entity": "size", "group": "2"}[茉莉绿茶]{"entity": "drink", "group": "2"}
      - 一杯[珍珠奶茶]{"entity": "drink", "group": "1"}一杯[杨枝甘露]{"entity": "drink", "group": "2"}，都少糖
      - 先来[中杯]{"entity": "size", "group": "1"}[柠檬茶]{"entity": "drink", "group": "1"}，另外要[超大杯]{"entity": "size", "group": "2"}[拿铁]{"entity": "drink", "group": "2"}
      - [乌龙茶]{"entity": "drink", "group": "1"}[小杯]{"entity": "size", "group": "1"}，[摩卡]{"entity": "drink", "group": "2"}[大杯]{"entity": "size", "group": "2"}
      - 给我[大杯]{"entity": "size", "group": "1"}的[橙汁]{"entity": "drink", "group": "1"}和[中杯]{"entity": "size", "group": "2"}的[焦糖玛奇朵]{"entity": "drink", "group": "2"}
      - [中杯]{"entity": "size", "group": "1"}[卡布奇诺]{"entity": "drink", "group": "1"}加[小杯]{"entity": "size", "group": "2"}[生椰拿铁]{"entity": "drink", "group": "2"}，带走
      - 想要[芋泥波波]{"entity": "drink", "group": "1"}，再来杯[美式]{"entity": "drink", "group": "2"}

  - intent: check_order
    examples: |
      - 帮我查下订单[MB20270001](order_id)
      - [MB20270358](order_id)到哪儿了
      - 单号[MB20261142](order_id)，看看进度
      - 我的订单怎么还没到
      - 订单[MB20279904](order_id)发货没有
      - 查订单
      - [MB20260077](order_id)现在是什么状态
      - 我买的东西寄出来了吗
      - 麻烦看一下[MB20275516](order_id)这一单
      - 订单号是[MB20273280](order_id)
      - [MB20268831](order_id)
      - 快递走到哪一步了
      - 我那单[MB20270649](order_id)出票了没
      - 催一下[MB20271725](order_id)，等半天了
      - 看看我最近的订单
      - [MB20264093](order_id)啥时候能送到
      - 查询 [MB20272468](order_id) 的物流
      - 刚下的单成功了吗
      - 编号[MB20277012](order_id)的订单有更新吗
      - 骑手接单了没有
      - 为啥[MB20265570](order_id)一直显示处理中
      - 我想看[MB20278146](order_id)的详情
      - 包裹还要多久才到
      - [MB20270923](order_id)和[MB20270924](order_id)都发了吗
      - 帮忙跟踪一下[MB20266305](order_id)
      - 订单[MB20274787](order_id)签收了吗

  - intent: set_reminder
    examples: |
      - [明天](date)[早上八点](clock)提醒我[开会](task)
      - 提醒我[下午三点](clock)[取快递](task)
      - [周五](date)记得叫我[交周报](task)
      - 设个[七点半](clock)的闹钟
      - [今晚](date)[十点](clock)提醒我[吃药](task)
      - 帮我设个提醒
      - [后天](date)[上午九点](clock)要[去银行](task)，到时候喊我
      - 别让我忘了[给妈妈打电话](task)
      - [中午十二点](clock)叫我[吃饭](task)
      - [下周一](date)[9点](clock)提醒[交房租](task)
      - 记一下，[周六](date)[接孩子](task)
      - [每天](date)[晚上九点](clock)提醒我[背单词](task)
      - [18:30](clock)提醒我[打卡](task)
      - [明早](date)[六点](clock)叫我[起床](task)
      - 加个待办，[买猫粮](task)
      - [10月8号](date)提醒我[还信用卡](task)
      - 到[四点](clock)跟我说一声该[出门](task)了
      - [今天](date)[下午五点半](clock)有个[面试](task)，提醒我一下
      - 提醒我[明天](date)[带身份证](task)
      - 定个[周日](date)[早上七点](clock)的闹钟
      - 我怕忘了[浇花](task)，[晚上八点](clock)提醒下
      - 麻烦[下周三](date)[两点](clock)通知我[去体检](task)
      - 新建提醒：[月底](date)[交电费](task)
      - [十一点](clock)催我[睡觉](task)
      - [大后天](date)提醒我[给车加油](task)
      - [8点15分](clock)提醒我[关火](task)
      - 待会儿提醒我[收衣服](task)
      - [每周二](date)[晚上七点](clock)叫我[去健身](task)
      - 给我定个闹钟
      - [开会](task)的事[周四](date)[上午十点](clock)再提醒我一遍
      - [明天](date)别忘了让我[倒垃圾](task)
      - 提醒我[后天](date)[下午一点](clock)[收拾行李](task)

  - intent: play_music
    examples: |
      - 放首歌听听
      - 来点[爵士](genre)
      - 我想听[摇滚](genre)
      - 播放[轻音乐](genre)
      - 随便放点音乐吧
      - 有没有好听的[民谣](genre)
      - 整点[说唱](genre)嗨一下
      - 给我放一首[古典](genre)曲子
      - 换成[流行](genre)歌曲
      - 睡不着，放点[纯音乐](genre)
      - 来几首[古风](genre)的歌
      - 跑步呢，来点带劲的[电音](genre)
      - 音乐走起
      - 想听点[粤语](genre)老歌
      - 放[儿歌](genre)给宝宝听
      - 播个[蓝调](genre)歌单
      - [钢琴曲](genre)来一段
      - 太安静了，来点歌
      - 帮我随机播放[嘻哈]{"entity": "genre", "value": "说唱"}
      - 接着放我收藏的歌
      - 推荐首[乡村](genre)音乐放一下
      - 我要听[R&B](genre)
      - 开车有点困，放些[摇滚](genre)乐
      - 来首[民谣](genre)吧
      - 把[爵士](genre)乐放起来
      - 给爷爷放段[京剧](genre)
      - 想听歌了
      - 循环播放[流行](genre)金曲

  - intent: faq/refund
    examples: |
      - 退款怎么申请
      - 买完后悔了，给退吗
      - 钱什么时候退回来
      - 退票要扣手续费吗
      - 退的钱会回到哪张卡
      - 我要退钱
      - 取消订单能全额退款吗
      - 退款一般几天到账
      - 酒店订错了可以退不
      - 买错票了怎么退
      - 你们的退款政策是啥
      - 退款一直没收到
      - 超过七天还能退吗
      - 在哪里点退款

  - intent: faq/invoice
    examples: |
      - 怎么开发票
      - 能开发票吗
      - 我要报销，需要发票
      - 电子发票在哪下载
      - 发票抬头写错了咋改
      - 可以开增值税专用发票吗
      - 开票需要税号吗
      - 发票多久能开好
      - 能补开以前的发票不
      - 纸质发票能邮寄吗
      - 几个订单能合开一张发票吗
      - 发票没收到
      - 给我开个公司抬头的票
      - 报销凭证怎么拿

  - intent: faq/hours
    examples: |
      - 你们一般啥时候上班
      - 营业时间是什么时候
      - 店里开到几点
      - 节假日营业吗
      - 客服那边到几点就没人了
      - 是二十四小时服务吗
      - 你们什么时候开门
      - 现在还营业不
      - 休息日有人值班吗
      - 服务时间说一下
      - 最晚营业到几点
      - 你们午休吗
      - 过节放不放假
      - 工作时间是几点到几点

  - intent: faq/human
    examples: |
      - 转人工
      - 我要找人工客服
      - 能不能换个真人来
      - 人工服务
      - 不想跟机器人说话
      - 客服电话是多少
      - 叫你们经理出来
      - 帮我接一下客服
      - 怎么联系工作人员
      - 有没有活人啊
      - 我要投诉，找谁
      - 你解决不了，换人吧
      - 人工客服在哪儿
      - 请让客服给我回个电话

  - synonym: 上海
    examples: |
      - 魔都
      - 申城

  - synonym: 北京
    examples: |
      - 帝都
      - 首都

  - synonym: 广州
    examples: |
      - 羊城

  - synonym: 深圳
    examples: |
      - 鹏城

  - synonym: 成都
    examples: |
      - 蓉城

  - synonym: 高铁
    examples: |
      - 动车

  - synonym: 飞机
    examples: |
      - 机票
      - 航班

  - synonym: 大巴
    examples: |
      - 长途汽车

  - synonym: 标准间
    examples: |
      - 标间

  - synonym: 说唱
    examples: |
      - 嘻哈

  - regex: order_id
    examples: |
      - MB\d{8}

  - lookup: city
    examples: |
      - 北京
      - 上海
      - 广州
      - 深圳
      - 天津
      - 重庆
      - 成都
      - 杭州
      - 南京
      - 武汉
      - 西安
      - 长沙
      - 郑州
      - 济南
      - 青岛
      - 沈阳
      - 大连
      - 哈尔滨
      - 长春
      - 石家庄
      - 太原
      - 呼和浩特
      - 合肥
      - 福州
      - 厦门
      - 南昌
      - 南宁
      - 海口
      - 三亚
      - 贵阳
      - 昆明
      - 拉萨
      - 兰州
      - 西宁
      - 银川
      - 乌鲁木齐
      - 齐齐哈尔
      - 苏州
      - 无锡
      - 常州
      - 南通
      - 扬州
      - 徐州
      - 宁波
      - 温州
      - 绍兴
      - 嘉兴
      - 金华
      - 泉州
      - 珠海
      - 佛山
      - 东莞
      - 惠州
      - 汕头
      - 湛江
      - 桂林
      - 柳州
      - 北海
      - 大理
      - 丽江
      - 西双版纳
      - 遵义
      - 绵阳
      - 宜昌
      - 襄阳
      - 洛阳
      - 开封
      - 烟台
      - 威海
      - 唐山
      - 保定
      - 秦皇岛
      - 大同
      - 包头
      - 鄂尔多斯
      - 张家界
      - 景德镇
      - 香港
      - 澳门
      - 雄安新区

  - lookup: drink
    examples: |
      - 生椰拿铁
      - 杨枝甘露
      - 珍珠奶茶
      - 红豆奶茶
      - 芋泥波波
      - 多肉葡萄
      - 美式
      - 冰美式
      - 拿铁
      - 燕麦拿铁
      - 抹茶拿铁
      - 摩卡
      - 卡布奇诺
      - 焦糖玛奇朵
      - 馥芮白
      - 热可可
      - 柠檬茶
      - 茉莉绿茶
      - 乌龙茶
      - 蜜桃乌龙
      - 橙汁
      - 西瓜汁
      - 酸梅汤
      - 烧仙草
      - 豆浆
