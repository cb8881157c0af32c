terraform import fastly_user.kim USER_ID
