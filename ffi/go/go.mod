module junitcollision

go 1.19
