"""The app, served to a class over SSH and in browsers.

A `Room` holds a `Seat` for each student, and the `Lecture` that all the seats share. A seat either
follows the teacher (`follower`, `broadcast`) or shows the student's own copy of the app.

    links/    how a student reaches a seat
    copies/   the students' copies, and the processes that run them
    polls/    questions, votes and the record of answers
    teacher/  the teacher's own app, keys and screens
"""
